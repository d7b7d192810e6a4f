import numpy as np
import pytest
from scipy.stats import binom

from streamd.counts.pairs import count_occurrences, every_word, frequent_pairs, unpack
from streamd.model import burstiness
from streamd.model.baseline import Baseline, surprise
from streamd.model.pair import pair_evidence
from streamd.model.settings import ModelSettings
from streamd.text.tokenizer import word_keys
from tests import naive
from tests.model.streams import CALENDAR_WORDS, TOKENIZER, Stream, history_of, rows_of


def spelled(pairs, values, texts):
    rows = rows_of(texts)
    spelling = TOKENIZER.spell(rows.vocabulary, texts)
    words = [[spelling[key] for key in rows.vocabulary[ids].tolist()] for ids in unpack(pairs)]
    return {tuple(sorted(pair)): value for *pair, value in zip(*words, values.tolist(), strict=True)}


def split(texts):
    return [text.split() for text in texts]


@pytest.mark.parametrize("words", [1, 2, 15, 16, 70])
def test_counts_match_the_naive_ones(words):
    texts = Stream(words).chatter(700, words)
    rows, expected = rows_of(texts), naive.pair_counts(split(texts))
    assert spelled(*frequent_pairs(rows, every_word(rows), 1), texts) == expected
    assert count_occurrences(rows) == expected.total()


def test_the_papers_eta_matches_the_naive_one():
    stream = Stream(1)
    past = [day + stream.event("red green blue", 8, 2) + ["tea cup"] * 9 for day in stream.past(posts=300)]
    today = stream.chatter(300) + stream.event("red green blue", 90, 2) + ["tea cup"] * 20
    found = burstiness.published_eta(rows_of(today), history_of(past)).pairs
    expected = naive.paper_eta(split(today), [split(day) for day in past])
    assert expected["cup", "tea"] == pytest.approx(11 / 20)
    assert spelled(found.items, found.eta, today) == pytest.approx(expected)


def test_the_default_eta_is_equation_1_at_todays_ordinary_volume():
    stream = Stream(1)
    history = history_of([[*day, "tea cup", "cup tea"] for day in stream.past(posts=498)])
    today = rows_of(stream.chatter(960) + ["tea cup"] * 40)

    def evidence(*words):
        found = pair_evidence(today, history, ModelSettings(), word_keys(words), CALENDAR_WORDS)
        return found.count, found.baseline, found.eta

    assert evidence("cup", "tea") == pytest.approx((40, 2 * 960 / 500, 0.9), rel=0.03)
    assert evidence("word0", "word1")[2] == 0
    assert evidence("word0", "unseen") == (0, 0, 0)


def test_surprise_never_overstates_the_exact_binomial_test():
    for count, past, exposure in [(5, 0, 10), (12, 7, 10), (300, 900, 4), (9, 1, 0.5)]:
        exact = -binom.logsf(count - 1, count + past, 1 / (1 + exposure))
        assert exact - 3 < surprise(count, past, exposure) <= exact + 1e-9


def test_a_stream_that_varies_more_needs_a_larger_rise():
    rng, volumes = np.random.default_rng(1), np.full(10, 1000)

    def judged(past_words):
        baseline = Baseline(1000, volumes, np.arange(1, 11)).calibrated(past_words)
        return baseline.judge(np.array([120]), np.full((1, 10), 20)).surprise[0]

    calm, wild = rng.poisson(20, (500, 10)), rng.poisson(rng.gamma(4, 5, (500, 10)))
    assert judged(calm) > 3 * judged(wild) > 0
