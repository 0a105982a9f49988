"""Real sentences for a comparison's findings."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from synprofile.analysis.comparison import Comparison
from synprofile.analysis.concordance import find
from synprofile.analysis.patterns import PatternError, read_pattern
from synprofile.features.passage import Passage
from synprofile.parsing.trees import offsets
from synprofile.profiling.explanations import Sentence

_READABLE = 6, 20
"""Sentences of so many words are shown first."""


@dataclass(frozen=True)
class Example:
    author: str
    group: str
    sentence: Sentence


def examples(comparison: Comparison, count: int) -> Iterator[list[Example]]:
    """For each of the first findings, sentences by different authors, drawn at random with a fixed seed.

    Up to four come from the group that uses the n-gram most, and two from the others.
    """
    sample, columns, groups = comparison.sample, comparison.columns, comparison.groups
    starts = offsets([len(chunk.trees.sentences) - 1 for chunk in sample.chunks])
    lengths, members = sample.words, sample.grouping.members[sample.cells]
    awkwardness, chance = np.abs(lengths - lengths.clip(*_READABLE)), np.random.default_rng(0)
    counts = comparison.occurrences[:, :count].tocsc()
    for row in range(counts.shape[1]):
        numbers = counts.indices[counts.indptr[row] : counts.indptr[row + 1]] * comparison.step
        numbers = numbers[np.argsort(awkwardness[numbers] + chance.random(len(numbers)))]
        typical = members[numbers] == np.argmax([columns[f"rate_{g.name}"][row] for g in groups])
        chosen: dict[str, int] = {}
        for candidates, most in ((numbers[typical], 4), (numbers[~typical], 2)):
            room = len(chosen) + most
            for number in candidates[:1000].tolist():
                if len(chosen) < room:
                    chosen.setdefault(sample.authors[number], number)
        found = []
        for author, number in chosen.items():
            chunk = int(np.searchsorted(starts, number, "right")) - 1
            passage = Passage([], "", sample.chunks[chunk].trees.select([number - starts[chunk]]))
            marked = _marked(f"{columns['type'][row]}:{columns['ngram'][row]}", passage, comparison.lowercase)
            found.append(Example(author, groups[members[number]].name, _sentence(passage, marked)))
        yield found


def _marked(name: str, passage: Passage, lowercase: bool) -> list[int]:
    """The words of the most compact match."""
    try:
        matches = find(read_pattern(name), passage, lowercase)
    except PatternError:  # A word of which cleaning left nothing can't be written in a pattern.
        return []
    return matches[np.ptp(matches, axis=1).argmin()].tolist() if len(matches) else []


def _sentence(passage: Passage, marked: list[int]) -> Sentence:
    attributes = "word", "pos", "rel" if passage.trees.deprel is None else "deprel"
    columns = map(passage.column, attributes)
    words, tags, relations = ([column.strings[i] for i in column.index.tolist()] for column in columns)
    return Sentence(words, tags, relations, passage.trees.head.tolist(), marked)
