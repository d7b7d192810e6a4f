"""Gathers a slice's evidence from the store and has it summarized, for closes and early looks alike."""

from collections.abc import Sequence
from dataclasses import replace

from streamd.message import SliceResult
from streamd.pipeline.calendar import Calendar
from streamd.pipeline.loading import History, SealedSlices, StoredSlice
from streamd.pipeline.removals import Removals
from streamd.pipeline.results import Results, span_of
from streamd.pipeline.summary import Evidence, Summarizer, Summary
from streamd.section import milliseconds
from streamd.settings import Settings
from streamd.store.state import Ledger
from streamd.store.store import Store
from streamd.text.tokenizer import Tokenizer
from streamd.volume import with_volume


class Analyst:
    """Writes nothing. Use one for each thread."""

    def __init__(self, settings: Settings, store: Store) -> None:
        self._store = store
        self._calendar = Calendar(settings.slice)
        self._sealed = SealedSlices(self._calendar)
        self._results, self._retention_ms = Results(store), milliseconds(settings.output.retention)
        self._summarizer = Summarizer(settings, Tokenizer(settings.text))

    def summary(
        self,
        ledger: Ledger,
        stored: StoredSlice,
        *,
        until_ms: int | None = None,
        looks: int | None = None,
        so_far: Sequence[SliceResult] = (),
    ) -> Summary:
        """The slice's result. An early look gives its time, how many looks there are, and what they found."""
        span = stored.span
        # Exactly the results that every closer still has, whenever it last let some expire.
        oldest_ms = min(earlier.start_ms for earlier in self._calendar.history(span).values())
        oldest_ms = min(oldest_ms, span.start_ms - self._retention_ms)
        earlier = [kept.message for kept in self._results.between(ledger, oldest_ms, span.start_ms)]
        history = self._sealed.history(self._store.counts(ledger), ledger, span, until_ms)
        evidence = Evidence(
            slice=span,
            today=stored.settled,
            history=history,
            earlier=[*earlier, *so_far],
            read=stored.read,
            removed=Removals(self._store).all(),
        )
        summary = self._summarizer.summarize(evidence, looks)
        return replace(summary, message=with_volume(summary.message, _totals(history, earlier, ledger)))


def _totals(history: History, earlier: Sequence[SliceResult], ledger: Ledger) -> list[float]:
    """The posts of each past slice. Sealed counts leave copies out, so its result is asked."""
    reported = {span_of(result): result.posts.total for result in earlier}
    # A slice that was cut anew by a rebuild has no result. The ledger's tally includes redeliveries.
    totals = (reported.get(span, ledger.closed[span.start_ms].posts) for span in history.spans)
    return [total * share for total, share in zip(totals, history.shares, strict=True) if total is not None]
