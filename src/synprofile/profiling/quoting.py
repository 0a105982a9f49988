"""From what each feature adds to an estimate, to what each word and sentence of the text adds.

One word is seen by many features: as itself, in pairs, by its letters, its meaning and its place in the tree.
A feature's part is shared equally among its occurrences, and then among their words, so nothing is lost or
counted twice.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from synprofile.features.family import Ngrams
from synprofile.features.keys import Counts
from synprofile.features.passage import Passage
from synprofile.features.sampling import Text
from synprofile.learning.arrays import Floats, Index
from synprofile.text.normalise import EMOJI_PATTERN, LINK, MENTION

WORDS, PASSAGES = 8, 3
"""How many are given for each side."""

_TOKEN = re.compile(
    rf"{re.escape(LINK)}|{re.escape(MENTION)}|{EMOJI_PATTERN}|\d+(?:[.,]\d+)+|#?\w+(?:'\w{{1,2}}\b)?|(\S)\1*"
)
_SENTENCE_END = re.compile(r"[.!?…。][\"')»]*\s+(?=\W*\w)")
_SHORTEST, _LONGEST, _CONTEXT = 6, 70, 14
"""In tokens: the limits of a passage, and how many are quoted on each side of a word."""


@dataclass(frozen=True)
class Quote:
    """A stretch of the text, as it was read."""

    pieces: list[tuple[str, float]]
    """Each token, with any space after it, and what it adds. Around a quoted word, the others have 0."""
    weight: float

    @property
    def text(self) -> str:
        return "".join(piece for piece, _ in self.pieces).strip()


@dataclass(frozen=True)
class Word:
    text: str
    weight: float
    """What all its occurrences add, through all features."""
    count: int
    mostly: str
    """The kind of feature that most of the weight comes by."""
    quote: Quote


class Tokens:
    """The words and marks of a text's slices, in one row."""

    def __init__(self, texts: Sequence[Text]) -> None:
        self._texts = texts
        self.pieces: list[str] = []
        self._starts: list[Index] = []
        self._bounds = [0]
        self._offsets: dict[tuple[int, bool], Index] = {}
        for text in texts:
            starts, offset = [], 0
            for post in text.whole.texts:
                own = [match.start() for match in _TOKEN.finditer(post)]
                ends = np.searchsorted(own, [match.end() for match in _SENTENCE_END.finditer(post)])
                self._add_bounds(len(self.pieces) + ends, len(self.pieces) + len(own))
                self.pieces += [post[a:b] for a, b in pairwise([*own, len(post)])]
                starts += [offset + start for start in own]
                offset += len(post)
            self._starts.append(np.array(starts, np.int64))
        self._firsts = list(accumulate(map(len, self._starts), initial=0))

    def share(self, part: int, family: Ngrams, counts: Counts, weights: Floats, totals: Floats) -> None:
        """Add one slice's `weights`, labels by the keys of `counts`, to `totals`, labels by tokens."""
        text, starts = self._texts[part], self._starts[part]
        if (passage := text.view(family)) is None or not len(starts):
            return
        passage, each = passage.bare(), weights / counts.counts
        if family.needs_trees and (part, family.needs_parser) not in self._offsets:
            self._offsets[part, family.needs_parser] = _offsets(text, passage)
        for run in (run for run in family.runs(passage) if len(run.keys)):
            places = family.places(passage, run)
            characters = self._offsets[part, family.needs_parser][places] if family.needs_trees else places
            tokens, width = (np.searchsorted(starts, characters, "right") - 1).clip(0), places.shape[1]
            parts = np.repeat(each[:, np.searchsorted(counts.keys, run.keys)] / width, width, axis=1)
            for total, own in zip(totals[:, slice(*self._firsts[part : part + 2])], parts, strict=True):
                total += np.bincount(tokens.ravel(), own, len(starts))

    def words(self, by_kind: Mapping[str, Floats]) -> tuple[list[Word], float, float]:
        """The strongest words of each side, and the sums of all words above and below 0."""
        names, kinds = self._types
        table = np.array([np.bincount(kinds, weights, len(names)) for weights in by_kind.values()])
        totals, weights, quoted = table.sum(axis=0), np.sum(list(by_kind.values()), axis=0), set[int]()
        order, words = np.argsort(totals, kind="stable"), []
        chosen = [
            *order[::-1][:WORDS][totals[order[::-1][:WORDS]] > 0],
            *order[:WORDS][totals[order[:WORDS]] < 0],
        ]
        # Rare words choose their sentence first, as they have fewer to choose from.
        for word in sorted(chosen, key=np.bincount(kinds).__getitem__):
            sign, places = np.sign(totals[word]), np.flatnonzero(kinds == word)
            passages = np.searchsorted(self._bounds, places, "right") - 1
            # A sentence that is new to the reader and has words of its own comes before a stronger one.
            ranks = [-sign * weights[places], ~self._readable[passages], np.isin(passages, list(quoted))]
            best = np.lexsort(ranks)[0]
            quoted.add(passages[best])
            quote = self._around(int(places[best]), int(passages[best]), float(totals[word]))
            mostly = list(by_kind)[int(np.argmax(sign * table[:, word]))]
            shown = self.pieces[places[best]].strip()
            words.append(Word(shown, float(totals[word]), len(places), mostly, quote))
        words.sort(key=lambda word: -abs(word.weight))
        return words, float(totals[totals > 0].sum()), float(totals[totals < 0].sum())

    def passages(self, weights: Floats) -> list[Quote]:
        """The sentences that add most on each side."""
        totals = np.add.reduceat(weights, self._bounds[:-1])
        quotes: dict[str, Quote] = {}
        for sign in (1, -1):
            order = [place for place in np.argsort(-sign * totals, kind="stable") if sign * totals[place] > 0]
            for place in sorted(order, key=lambda place: not self._readable[place])[:PASSAGES]:
                span = slice(*self._bounds[place : place + 2])
                quote = Quote(
                    list(zip(self.pieces[span], weights[span].tolist(), strict=True)), float(totals[place])
                )
                quotes.setdefault(quote.text, quote)
        return sorted(quotes.values(), key=lambda quote: -abs(quote.weight))

    def _add_bounds(self, sentence_ends: Index, end: int) -> None:
        """A short sentence joins the next of its post, and a long one is cut."""
        for bound in [*sentence_ends[sentence_ends <= end - _SHORTEST].tolist(), end]:
            start = self._bounds[-1]
            if bound - start >= _SHORTEST or bound == end > start:
                count = -(-(bound - start) // _LONGEST)
                self._bounds += [start + (bound - start) * part // count for part in range(1, count + 1)]

    def _around(self, place: int, passage: int, weight: float) -> Quote:
        first, last = self._bounds[passage : passage + 2]
        start, end = max(first, place - _CONTEXT), min(last, place + _CONTEXT + 1)
        pieces = [(self.pieces[token], weight * (token == place)) for token in range(start, end)]
        return Quote([("… ", 0.0)] * (start > first) + pieces + [("…", 0.0)] * (end < last), weight)

    @cached_property
    def _types(self) -> tuple[list[str], Index]:
        """The distinct tokens in lower case, and which of them each token is."""
        places: dict[str, int] = {}
        kinds = [places.setdefault(piece.strip().lower(), len(places)) for piece in self.pieces]
        return list(places), np.array(kinds, np.int64)

    @cached_property
    def _readable(self) -> np.ndarray:
        """Which passages have several words besides links, handles and marks."""
        return (
            np.add.reduceat([int(piece.strip().isalpha()) for piece in self.pieces], self._bounds[:-1]) >= 4
        )


def _offsets(text: Text, passage: Passage) -> Index:
    """Where each word of the passage's trees begins, in the whole text's posts joined end to end."""
    whole = text.whole.trees
    words = [whole.strings[word] for word in whole.word.tolist()]
    spans = pairwise(whole.sentences[whole.texts].tolist())
    starts = accumulate(map(len, text.whole.texts), initial=0)
    offsets = np.zeros(len(words), np.int64)
    for post, (first, last), start in zip(text.whole.texts, spans, starts, strict=False):
        offsets[first:last] = [start + place for place in _aligned(words[first:last], post)]
    if passage.trees is whole:
        return offsets
    # Only some sentences were parsed, and they are known by their words.
    firsts = {tuple(words[a:b]): a for a, b in reversed(list(pairwise(whole.sentences.tolist())))}
    own = [passage.trees.strings[word] for word in passage.trees.word.tolist()]
    spans = pairwise(passage.trees.sentences.tolist())
    places = [firsts.get(tuple(own[a:b]), 0) + step for a, b in spans for step in range(b - a)]
    return offsets.take(places, mode="clip")


def _aligned(words: list[str], post: str) -> Iterator[int]:
    """Where each word begins. One that isn't written so, as `el` in `del`, stays with the word before."""
    last = reached = missed = 0
    for word in words:
        if (found := post.find(word, reached, reached + missed + len(word) + 1)) >= 0:
            last, reached, missed = found, found + len(word), 0
        else:
            last = reached + 1 if post[reached : reached + 1].isspace() and not missed else last
            missed += len(word) + 1
        yield last
