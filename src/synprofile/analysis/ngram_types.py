"""Which n-grams a user asks for: their types and sizes, as feature families."""

import operator
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from synprofile.errors import SynprofileError
from synprofile.features.family import Ngrams, Run
from synprofile.features.passage import Passage
from synprofile.features.sampling import by_sentence
from synprofile.features.surface import Words
from synprofile.features.syntactic import MORPHOLOGICAL_TYPES, TYPES, Syntactic

SEQUENCES: dict[str, Any] = {"words": "word", "tags": "pos"}
"""The types whose n-grams are adjacent words and not subtrees, with the attribute that each shows."""
KNOWN_TYPES = (*TYPES, *MORPHOLOGICAL_TYPES, *SEQUENCES)
MAX_SIZE = 8

Sizes = int | Iterable[int]
"""One size, or the smallest and the largest."""


class SentenceWords(Words, frozen=True, kw_only=True):
    """Adjacent words or tags within a sentence, so that their rate doesn't depend on the length of posts."""

    def runs(self, passage: Passage) -> Iterator[Run]:
        return super().runs(_by_sentence(passage))

    def spell(self, passage: Passage, run: Run, occurrences: NDArray[np.intp]) -> list[str]:
        return super().spell(_by_sentence(passage), run, occurrences)


def _by_sentence(passage: Passage) -> Passage:
    return replace(passage, parsed=by_sentence(passage.trees))


def families_of(types: str | Iterable[str], sizes: Sizes, lowercase: bool = False) -> list[Ngrams]:
    """A family for each type, so that they can be counted one at a time.

    A single word is the same n-gram in `pos` and in `pos/word`, so types of two attributes start at size 2.
    """
    smallest, largest = _span(sizes)
    families: list[Ngrams] = []
    names: list[Any] = list(dict.fromkeys(map(str, types.split(",") if isinstance(types, str) else types)))
    for name in names:
        if name not in KNOWN_TYPES:
            raise SynprofileError(f"no n-gram type {name!r}; the types are {', '.join(KNOWN_TYPES)}")
        if name in SEQUENCES:
            families.append(
                SentenceWords(tokens=SEQUENCES[name], sizes=(smallest, largest), lowercase=lowercase)
            )
        elif (least := max(smallest, 1 + ("/" in name))) <= largest:
            families.append(Syntactic(types=(name,), sizes=(least, largest), lowercase=lowercase))
    if not families:
        raise SynprofileError("no n-grams were asked for; a type such as pos/word needs a size of 2 or more")
    return families


def _span(sizes: Sizes) -> tuple[int, int]:
    try:
        given = list(map(operator.index, sizes if isinstance(sizes, Iterable) else [sizes]))
    except TypeError:
        given = []
    unbroken = len(given) in (1, 2) or given and given == list(range(given[0], given[0] + len(given)))
    if not (unbroken and 1 <= given[0] <= given[-1] <= MAX_SIZE):
        raise SynprofileError(
            f"sizes must be one size, or the smallest and the largest, from 1 to {MAX_SIZE}, not {sizes!r}"
        )
    return given[0], given[-1]
