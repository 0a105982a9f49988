"""Counting once what an author wrote more than once: repeated posts, templates and repeated sentences.

"It is 17 degrees in Lima" and "It is 9 degrees in Buenos Aires" are one piece of evidence, not two.
Case, punctuation, numbers, handles and links play no part in a comparison.
"""

import re
import string
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

from synprofile.text.normalise import LINK, MENTION

SLOTS = 2
"""Posts of one template differ in at most this many runs of words..."""
FRAME_SHARE = 0.6
"""...which leave at least this share of the later post..."""
SLOT_WORDS = 10
"""...and together have at most this many words."""
COPY_SHARE = 0.8
"""A post is a copy if an earlier one has this share of its pairs of words, wherever they differ."""
MIN_FRAME = 3
"""Fewer words than this make no template, though they can be repeated exactly."""
MIN_REPEAT = 4
"""Within a post, a repeat has this many words if it is a sentence or directly follows itself..."""
LONG_REPEAT = 8
"""...and otherwise this many."""
ORDINARY_REPEATS = 0.05
"""A post is left whole unless more than this share of its runs of MIN_REPEAT words are repeats."""

_Words = list[bytes]

_NOT_LETTERS = (string.punctuation + string.digits + "\n").encode()
_LETTERS_ONLY = bytes.maketrans(_NOT_LETTERS, b" " * len(_NOT_LETTERS))
# A capitalised word that doesn't open the post, with any that follow it.
_NAME = re.compile(rb" [A-Z]\S*(?: +(?:[A-Z]\S*|s\b))*")
_TOKEN = re.compile(r"\S+\s*")
_SENTENCE_END = re.compile(r"[.!?…][\"')]*\s*$|\n")


def distinct(texts: Sequence[str]) -> list[str]:
    """The cleaned, masked posts without their repeats. Of posts that are alike, the first stays."""
    return list(distinct_by_place(texts).values())


def distinct_by_place(texts: Sequence[str]) -> dict[int, str]:
    """As `distinct`, with each kept post under its place in `texts`.

    A post comes back unchanged unless it repeats itself, in which case it is shorter.
    """
    kept: dict[int, str] = {}
    outlines: set[bytes | str] = set()
    earlier: list[_Words] = []
    last_use: dict[tuple[bytes, bytes], int] = {}
    for place, text in enumerate(texts):
        letters = _letters(text)
        words = letters.lower().split()
        pairs = dict.fromkeys(pairwise(words), len(earlier))
        if len(words) - len(pairs) >= MIN_REPEAT and _repeats_itself(words):
            text = _without_repeats(text)
            letters = _letters(text)
            words = letters.lower().split()
        outline = _outline(letters, words) or text
        if outline in outlines:
            continue
        outlines.add(outline)
        known = pairs.keys() & last_use.keys()
        # Each slot breaks one more pair of words than it has words.
        if known and len(known) >= FRAME_SHARE * len(words) - SLOTS - 1:
            likeliest = Counter(sorted(map(last_use.__getitem__, known))).most_common(2)
            if any(_same_template(words, earlier[post]) for post, _ in likeliest):
                continue
        kept[place] = text
        earlier.append(words)
        last_use.update(pairs)
    return kept


def _letters(text: str) -> bytes:
    """Bytes are split and translated several times as fast as strings."""
    return text.replace(MENTION, "").replace(LINK, "").encode(errors="ignore").translate(_LETTERS_ONLY)


def _outline(letters: bytes, words: _Words) -> bytes:
    """The post's words with a blank for each name, or all of them if too little else is left."""
    frame = _NAME.sub(b" _", letters.lstrip()).split()
    return b" ".join(frame if len(frame) - frame.count(b"_") >= MIN_FRAME else words).lower()


def _same_template(words: _Words, earlier: _Words) -> bool:
    shared = list(map(set(earlier).__contains__, words))
    count = sum(shared)
    if count < max(MIN_FRAME, FRAME_SHARE * len(words), FRAME_SHARE**2 * len(earlier)):
        return False
    slots = sum(not same for same, _ in groupby(shared))
    pairs = set(pairwise(words))
    new = len(pairs.difference(pairwise(earlier)))
    return (slots <= SLOTS and new <= SLOT_WORDS + SLOTS) or new <= (1 - COPY_SHARE) * len(pairs)


def _runs(words: Sequence[bytes]) -> list[tuple[bytes, ...]]:
    return list(zip(*(words[start:] for start in range(MIN_REPEAT)), strict=False))


def _repeats_itself(words: _Words) -> bool:
    runs = _runs(words)
    return len(runs) - len(set(runs)) > ORDINARY_REPEATS * len(runs)


def _without_repeats(text: str) -> str:
    """Cut each stretch that repeats an earlier one, found greedily as in LZ77."""
    tokens = _TOKEN.findall(text)
    words = [_letters(token).lower().strip() for token in tokens]
    ends = [_SENTENCE_END.search(token) is not None for token in tokens]
    runs = _runs(words)
    last_start: dict[tuple[bytes, ...], int] = {}
    kept, place = [], 0
    while place < len(runs):
        source = last_start.get(runs[place])
        if length := 0 if source is None else _repeat_length(words, ends, source, place):
            place += length
        else:
            last_start[runs[place]] = place
            kept.append(tokens[place])
            place += 1
    return "".join(kept + tokens[place:]).rstrip()


def _repeat_length(words: _Words, ends: list[bool], source: int, start: int) -> int:
    """How many words from `start` on to cut as a repeat of those at `source`, in whole sentences if any."""
    length = 0
    while start + length < len(words) and words[source + length] == words[start + length]:
        length += 1
    if length >= (period := start - source):
        return length - length % period
    sentences = max((count for count in range(1, length + 1) if ends[start + count - 1]), default=0)
    if ends[start - 1] and sentences >= MIN_REPEAT:
        return sentences
    return length if length >= LONG_REPEAT else 0
