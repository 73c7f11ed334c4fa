"""Tweets about several stocks, joined from labelled ones so that every pair's label is known.

FinNum-2 seldom pairs a numeral with another clause's cashtag. A model trained on it alone attaches
both numerals of "$A up 5% and $B down 3%" to both cashtags.
"""

import random
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ..numerals.cashtags import find_cashtags
from ..numerals.finder import find_numerals
from ..pipeline.gold import Gold

_SEPARATORS = (
    " and ",
    " and ",
    ", ",
    ", ",
    "\n",
    "\n",
    ". ",
    " ",
    " while ",
    " but ",
    " / ",
    " & ",
)
_MAX_WORD_DISTANCE = 7
_UNATTACHED_SHARE = 0.2
_PAIRS_PER_TWEET = 4


class ClauseSource(NamedTuple):
    """Words `first` to `last` of a tweet hold a numeral and, if `symbol` is set, its cashtag."""

    tweet: str
    words: list[tuple[int, int]]
    first: int
    last: int
    record: Gold
    symbol: str | None


def has_multiple_cashtag_clauses(tweet: str) -> bool:
    """Whether different cashtags are each followed by a numeral. Teachers mislabel these."""
    cashtags = find_cashtags(tweet)
    indices = (bisect_left(cashtags, (numeral.start,)) for numeral in find_numerals(tweet))
    return len({cashtags[index - 1].symbol for index in indices if index}) > 1


def _find_clause_sources(tweets: Iterable[tuple[str, list[Gold]]]) -> Iterator[ClauseSource]:
    for tweet, records in tweets:
        cashtags = find_cashtags(tweet)
        if len(cashtags) != 1:
            continue
        words = [word.span() for word in re.finditer(r"\S+", tweet)]
        for record in records:
            numeral, cashtag = (
                sum(end <= at for _, end in words) for at in (record.start, cashtags[0].start)
            )
            if record.labels["relation"][0]:
                if numeral > cashtag:
                    first = max(numeral - _MAX_WORD_DISTANCE, cashtag + 1)
                    yield ClauseSource(tweet, words, first, numeral, record, None)
            elif abs(numeral - cashtag) <= _MAX_WORD_DISTANCE:
                first, last = sorted((numeral, cashtag))
                yield ClauseSource(tweet, words, first, last, record, cashtags[0].symbol)


def _sample_clause(source: ClauseSource, rng: random.Random) -> tuple[str, int]:
    """A clause with a few more words around it, and where its numeral starts."""
    first = max(0, source.first - rng.randint(0, 3)) if source.symbol else source.first
    last = min(len(source.words) - 1, source.last + rng.choice((0, 0, 1, 2, 4)))
    start, end = source.words[first][0], source.words[last][1]
    return source.tweet[start:end], source.record.start - start


def join_tweets(tweets: Iterable[tuple[str, list[Gold]]], count: int) -> Iterator[dict[str, Any]]:
    """FinNum-2 records. Some tweets end in a clause whose numeral belongs to no cashtag."""
    rng, sources = random.Random(0), list(_find_clause_sources(tweets))
    attached = [source for source in sources if source.symbol]
    unattached = [source for source in sources if not source.symbol]
    for _ in range(count if attached else 0):
        if unattached and rng.random() < _UNATTACHED_SHARE:
            selected = [rng.choice(attached), rng.choice(unattached)]
        else:
            selected = rng.choices(attached, k=rng.choice((2, 2, 2, 3, 4)))
        symbols = dict.fromkeys(source.symbol for source in selected if source.symbol)
        tweet, separator, pairs = "", rng.choice(_SEPARATORS), []
        for source in selected:
            clause, offset = _sample_clause(source, rng)
            tweet += separator if tweet else ""
            pairs += [
                {
                    "target_num": source.tweet[source.record.start : source.record.end],
                    "offset": len(tweet) + offset,
                    "target_cashtag": symbol[1:],
                    "relation": int(symbol == source.symbol),
                }
                for symbol in symbols
            ]
            tweet += clause
        for pair in rng.sample(pairs, min(len(pairs), _PAIRS_PER_TWEET)):
            yield {"tweet": tweet, **pair}
