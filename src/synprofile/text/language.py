"""Which language an author writes in, and which of their posts are in another."""

import re
from collections import Counter
from collections.abc import Sequence

import pycld2

MIN_LETTERS = 20

_NO_LANGUAGE = re.compile(r"(?:https?://|www\.|pic\.twitter\.com/)\S+|[@#]\w+|[\W\d_]+")
_ISO_CODES = {"iw": "he", "jw": "jv", "zh-Hant": "zh"}


def identify(posts: Sequence[str]) -> str | None:
    """The ISO 639-1 code of the language that most of the text is in, or None when there is no telling."""
    votes: Counter[str] = Counter()
    for words in map(_words, posts):
        if code := _detect(words):
            votes[code] += len(words)
    return max(sorted(votes), key=votes.__getitem__, default=None)


def keep_language(posts: Sequence[str], lang: str) -> list[str]:
    """The posts without those that are clearly in another language."""
    return [post for post in posts if _detect(_words(post), lang) in (None, lang)]


def _words(post: str) -> str:
    return _NO_LANGUAGE.sub(" ", post)


def _detect(words: str, hint: str | None = None) -> str | None:
    reliable, _, languages = pycld2.detect(words, isPlainText=True, hintLanguage=hint)
    code = languages[0][1]
    return _ISO_CODES.get(code, code) if reliable and code != "un" else None
