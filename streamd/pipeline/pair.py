"""One pair's figures in one slice, for `streamd counts`."""

import numpy as np

from streamd.errors import SettingsError, StreamdError
from streamd.model.pair import PairEvidence, pair_evidence
from streamd.model.rituals import calendar_words
from streamd.pipeline.calendar import Calendar, Slice
from streamd.pipeline.loading import SealedSlices, StoredSlice
from streamd.pipeline.schedule import stored_posts
from streamd.settings import Settings
from streamd.store.store import Store
from streamd.text.tokenizer import Tokenizer


def look_up_pair(
    settings: Settings, store: Store, span: Slice, words: tuple[str, str]
) -> tuple[PairEvidence, int]:
    """The pair's evidence, and how many slices of history the store still has for it."""
    first, second = map(Tokenizer(settings.text).key, words)
    if first == second:
        raise SettingsError("a pair is two different words")
    ledger = store.ledger(create=False)
    counts, sealed = store.counts(ledger), SealedSlices(Calendar(settings.slice))
    states, closed = counts.states(counts.partitions()), ledger.closed.get(span.start_ms)
    if span.start_ms in stored_posts(states):
        rows = StoredSlice(counts, states, span).settled.posts.rows
    elif closed and closed.pieces:
        rows = sealed.load(counts, span.start_ms, closed).rows
    else:
        raise StreamdError(f"the store has no counts for {span}: it has no posts, or has left the history")
    history = sealed.history(counts, ledger, span)
    pair, day = np.array([first, second], np.uint64), Calendar(settings.slice).local(span.start_ms).date()
    return pair_evidence(rows, history, settings.model, pair, calendar_words(day)), len(history)
