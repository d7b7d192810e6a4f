"""Which of a topic's posts are independent voices. Neither a pasted text nor one busy account is news."""

import math
from collections.abc import Sequence

import numpy as np

from streamd.arrays import Ints, Keys, Mask
from streamd.counts.rows import DistinctPosts
from streamd.model import thresholds
from streamd.model.tables import words_of

_COMPARED = 200
_POSTS_AT_ONCE = 10_000


def flooding_accounts(authors: Keys, usual_volume: float) -> Mask:
    """The posts of the few accounts that each write more than a usual slice, unless they are the stream."""
    if len(authors) < 1.5 * usual_volume:  # too few for a flood and half a usual slice, so spare the sort
        return np.zeros(len(authors), np.bool_)
    accounts, posts = np.unique(authors, return_counts=True)
    floods = (posts > max(usual_volume, thresholds.FLOODING_ACCOUNT * len(authors))) & (accounts != 0)
    return np.isin(authors, accounts[floods & (2 * posts[~floods].sum() >= usual_volume)])


class Voices:
    def __init__(self, today: DistinctPosts, is_ordinary: Mask) -> None:
        """What is usual for an account is learnt from the ordinary posts, so that no flood sets the norm."""
        self._today = today
        self._accounts, posts = np.unique(
            today.authors[is_ordinary & (today.authors != 0)], return_counts=True
        )
        self._shares = posts / posts.sum()

    def among(self, posts: Ints) -> Ints:
        """These posts, in the same order, without echoes and without any account's excess.

        An account that keeps coming back has a voice even if it only echoes: that makes a campaign.
        """
        in_time = np.sort(posts)
        accounts, firsts, own = np.unique(self._today.authors[in_time], return_index=True, return_counts=True)
        is_original = ~self._echoes(in_time)
        is_original[firsts[(own > 1) & (accounts != 0)]] = True
        original = in_time[is_original]
        authors = self._today.authors[original]
        by_author = np.argsort(authors, kind="stable")
        earlier_posts = np.arange(len(authors)) - np.searchsorted(authors[by_author], authors[by_author])
        is_voice = (earlier_posts < self._allowance(accounts, own)) | (authors[by_author] == 0)
        return posts[np.isin(posts, original[by_author[is_voice]])]

    def spam(self, topics: Sequence[Ints]) -> Mask:
        """All the posts of any account that wrote much of one of these topics, and most of it."""
        spammers = []
        for posts in topics:
            if len(posts) >= thresholds.BUSY_ACCOUNT:
                accounts, own = np.unique(self._today.authors[posts], return_counts=True)
                busiest, most = accounts[own.argmax()], own.max()
                if most >= max(thresholds.BUSY_ACCOUNT, len(posts) // 2 + 1) and not self._is_feed(busiest):
                    spammers.append(busiest)
        return np.isin(self._today.authors, np.array([key for key in spammers if key], np.uint64))

    def _echoes(self, in_time: Ints) -> Mask:
        """Which posts repeat most of an earlier one. In a large topic, a sample stands for the earlier."""
        words = words_of(self._today.rows, in_time).astype(np.float32)
        words = words[:, np.unique(words.indices)]
        sample = np.arange(0, len(in_time), len(in_time) // _COMPARED + 1)
        sampled_words, most_shared = words[sample].T.toarray(), np.zeros(len(in_time))
        for start in range(0, len(in_time), _POSTS_AT_ONCE):
            rows = np.arange(start, min(start + _POSTS_AT_ONCE, len(in_time)))
            most_shared[rows] = ((words[rows] @ sampled_words) * (sample < rows[:, None])).max(axis=1)
        lengths = np.diff(words.indptr)
        enough = [
            np.maximum(share * lengths, least) for share, least in (thresholds.ECHO, thresholds.LONG_ECHO)
        ]
        is_echo: Mask = most_shared >= np.minimum(*enough)
        return is_echo

    def _allowance(self, accounts: Keys, own: Ints) -> int:
        """How many posts one account may count for: what is usual among so many ordinary posts."""
        posts = int(own.sum())
        if not len(self._accounts):
            return 1
        activity, active_accounts = np.unique(self._shares, return_counts=True)
        usual_accounts = active_accounts @ (1 - (1 - activity) ** posts)
        allowance: int = math.ceil(posts / usual_accounts - thresholds.ALLOWANCE_SLACK)
        if self._is_feed(accounts[own.argmax()]):
            return allowance
        return min(allowance, 1 + posts - int(own.max()))  # no more than all the others together

    def _is_feed(self, account: Keys) -> bool:
        return bool(self._shares[self._accounts == account].sum() >= thresholds.FEED)
