"""Habits of tweeting that are counted, not parsed."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from synprofile.text.normalise import LINK, MENTION, is_emoji, is_emoticon

_ELONGATED = re.compile(r"([^\W\d_])\1\1")
_KINDS = (
    "hashtags",
    "mentions",
    "links",
    "emoticons",
    "emoji",
    "exclamation marks",
    "question marks",
    "ellipses",
    "commas",
    "numbers",
    "words in capitals",
    "capitalised words",
    "elongated words",
    "words",
)
NAMES = (
    "share of retweets",
    "share of replies",
    "share of tweets that begin in lower case",
    "share of tweets that end in a full stop",
    *(f"{kind} per tweet" for kind in _KINDS),
    "letters per word",
)


def tweet_statistics(
    tweets: Sequence[str], tokens: Sequence[str], counts: NDArray[np.integer], repost_share: float
) -> NDArray[np.float32]:
    """The values of NAMES, from masked tweets and the number of times that each token occurs in them."""
    size = max(len(tweets), 1)
    described = np.frombuffer(b"".join(map(_describe, tokens)), np.uint8)
    *kinds, letters = counts @ described.reshape(-1, len(_KINDS) + 1)
    habits = [
        sum(tweet.startswith(MENTION) for tweet in tweets),
        sum(tweet[:1].islower() for tweet in tweets),
        sum(tweet.endswith(".") for tweet in tweets),
    ]
    per_tweet = [count / size for count in habits + kinds]
    return np.array([repost_share, *per_tweet, letters / max(kinds[-1], 1)], np.float32)


@lru_cache(maxsize=100_000)
def _describe(token: str) -> bytes:
    """Whether the token is of each of _KINDS, and then its letters."""
    emoticon = is_emoticon(token)
    word = token[:1].isalpha() and token != LINK and not emoticon
    flags = (
        token.startswith("#") and len(token) > 1,
        token == MENTION,
        token == LINK,
        emoticon,
        is_emoji(token),
        token.startswith("!"),
        token.startswith("?"),
        token.startswith(("..", "…")),
        token == ",",
        token[:1].isdigit(),
        word and len(token) > 1 and token.isupper(),
        word and token.istitle(),
        word and _ELONGATED.search(token) is not None,
        word,
        min(len(token), 255) if word else 0,
    )
    return bytes(flags)
