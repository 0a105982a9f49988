"""N-grams of adjacent words, tags or characters. None spans two posts."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from synprofile.features.family import Ngrams, Run, Size
from synprofile.features.keys import Keys, combine, string_keys
from synprofile.features.passage import Column, Passage
from synprofile.text.normalise import EMOJI_PATTERN

_PATTERNS = {"plain": re.compile(r"\w\w+"), "marks": re.compile(r"\w+|[^\w\s]")}
_EMOJI = re.compile(EMOJI_PATTERN)
_SPACES = re.compile(r"\s\s+")


class Words(Ngrams, frozen=True, kw_only=True, tag="words"):
    sizes: tuple[Size, Size] = (1, 2)
    tokens: Literal["word", "lemma", "pos", "plain", "marks"] = "word"
    """An attribute of the parser's words; or, without parsing, scikit-learn's words of two or more
    characters (`plain`), or all words and punctuation marks (`marks`)."""

    @property
    def needs_trees(self) -> bool:
        return self.tokens not in _PATTERNS

    @property
    def needs_parser(self) -> bool:
        return self.tokens in ("lemma", "pos")

    def runs(self, passage: Passage) -> Iterator[Run]:
        column, lengths = self._tokens(passage)
        return _runs("tags" if self.tokens == "pos" else "words", column.keys, lengths, self.sizes)

    def spell(self, passage: Passage, run: Run, occurrences: NDArray[np.intp]) -> list[str]:
        column, lengths = self._tokens(passage)
        places = np.flatnonzero(_room(lengths) >= run.size)[occurrences, None] + np.arange(run.size)
        return list(map(" ".join, np.array(column.strings, object)[column.index[places]].tolist()))

    def places(self, passage: Passage, run: Run) -> NDArray[np.int64]:
        tokens = np.flatnonzero(_room(self._tokens(passage)[1]) >= run.size)[:, None] + np.arange(run.size)
        if self.needs_trees:
            return tokens
        text = " ".join(passage.texts)
        text = text.lower() if self.lowercase else text
        starts = [match.start() for match in _PATTERNS[self.tokens].finditer(text)]
        return _origins(passage, self.lowercase)[_inked(text).cumsum()[starts] - 1][tokens]

    def _tokens(self, passage: Passage) -> tuple[Column, NDArray[np.int64]]:
        if self.needs_trees:
            trees = passage.trees
            return passage.column(self.tokens, self.lowercase), np.diff(trees.sentences[trees.texts])
        texts = [_PATTERNS[self.tokens].findall(t.lower() if self.lowercase else t) for t in passage.texts]
        lengths = np.array([len(tokens) for tokens in texts], np.int64)
        return Column.of([token for tokens in texts for token in tokens]), lengths


class Characters(Ngrams, frozen=True, kw_only=True, tag="characters"):
    sizes: tuple[Size, Size] = (3, 5)
    pad: bool = False
    """Put a space around each post, so that n-grams show how posts begin and end."""
    emoji: bool = True
    """Without them, old and new corpora are more alike."""

    @property
    def needs_trees(self) -> bool:
        return False

    def runs(self, passage: Passage) -> Iterator[Run]:
        text, lengths = self._text(passage)
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4").astype(np.uint64)
        return _runs("characters", codes, lengths, self.sizes)

    def spell(self, passage: Passage, run: Run, occurrences: NDArray[np.intp]) -> list[str]:
        text, lengths = self._text(passage)
        starts = np.flatnonzero(_room(lengths) >= run.size)[occurrences]
        return [text[start : start + run.size] for start in starts.tolist()]

    def places(self, passage: Passage, run: Run) -> NDArray[np.int64]:
        """The first and the last character that isn't a space."""
        text, lengths = self._text(passage)
        starts, before = np.flatnonzero(_room(lengths) >= run.size), np.r_[0, _inked(text).cumsum()]
        ends = np.column_stack([before[starts], before[starts + run.size] - 1])
        return np.r_[_origins(passage, self.lowercase, self.emoji), 0][ends.clip(0, max(before[-1] - 1, 0))]

    def _text(self, passage: Passage) -> tuple[str, NDArray[np.int64]]:
        texts = [_SPACES.sub(" ", text.lower() if self.lowercase else text) for text in passage.texts]
        if not self.emoji:
            texts = [text if text.isascii() else " ".join(_EMOJI.sub(" ", text).split()) for text in texts]
        if self.pad:
            texts = [f" {text} " for text in texts]
        return "".join(texts), np.array([len(text) for text in texts], np.int64)


def _inked(text: str) -> NDArray[np.bool_]:
    """Which characters aren't spaces."""
    return ~np.char.isspace(np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<U1"))


def _origins(passage: Passage, lowercase: bool, emoji: bool = True) -> NDArray[np.int64]:
    """For each character that a family reads, apart from spaces: its place in the joined texts."""
    text = "".join(t if emoji else _EMOJI.sub(lambda found: " " * len(found[0]), t) for t in passage.texts)
    places = np.flatnonzero(_inked(text))
    if lowercase and len(text.lower()) != len(text):  # İ becomes two characters.
        return np.repeat(places, [len(text[place].lower()) for place in places])
    return places


def _room(lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each token, the number of tokens from it to the end of its text."""
    return np.repeat(np.cumsum(lengths), lengths) - np.arange(lengths.sum())


def _texts(lengths: NDArray[np.int64], size: int) -> NDArray[np.int64]:
    return np.repeat(np.arange(len(lengths)), (lengths - size + 1).clip(0))


def _runs(name: str, tokens: Keys, lengths: NDArray[np.int64], sizes: tuple[int, int]) -> Iterator[Run]:
    room = _room(lengths)
    keys = np.repeat(string_keys([name]), len(tokens))
    for size in range(1, min(sizes[1], len(tokens)) + 1):
        keys = combine(keys[: len(tokens) - size + 1], tokens[size - 1 :])
        if size >= sizes[0]:
            yield Run(name, size, keys[room[: len(keys)] >= size], partial(_texts, lengths, size))
