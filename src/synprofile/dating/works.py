"""Which documents stay in one fold: copies, the parts of one work, and all that one author wrote.

Otherwise a held-out document is dated by its twin in training, and the score says nothing about new ones.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import coo_array, csr_array, triu
from scipy.sparse.csgraph import connected_components

from synprofile.corpus.documents import Document
from synprofile.corpus.tables import listed
from synprofile.features.counts import CountCollector, CountMatrix
from synprofile.features.keys import Keys
from synprofile.features.passage import Passage
from synprofile.features.surface import Words
from synprofile.features.weighting import FittedFamily
from synprofile.learning.arrays import Index
from synprofile.learning.dataset import Example
from synprofile.parallel.batches import Resources
from synprofile.profiling import persons

BY_TEXT = "they hold the same text"
BY_NAME = "their names say so"
BY_WORDS = "they have one date, and share far more words than other documents do"

_REASONS = BY_TEXT, BY_NAME, BY_WORDS

_SHINGLES = Words(tokens="plain", sizes=(4, 4), lowercase=True)
_SAMPLED = 8
"""Of a long text's runs of words, one in this many is compared, chosen by its key (Broder 1997)."""
_SHARED, _FORMULA = 0.5, 100
"""Copies share this much of the shorter one's runs. A run in more documents than this is a formula."""
_COMPARED_WORDS, _SHORTEST_CHAPTER = 800, 150
"""The halves of a shorter text have too little in common to measure others by."""
_USUAL_COHESION, _CLEAR_COHESION = 0.3, 0.45
_PART = re.compile(
    r"(?<![^\W\d_])(?:ch|chap|chapter|cap|cap[ií]tulo|capitolo|hoofdstuk|part|parte|pt|deel|vol|volume|page|"
    r"chunk|excerpt|section|segment|line)[\W_]*(?:\d+|(?<=[\W_])[ivxlc]+)(?![^\W_])",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Grouping:
    """Each array has a number for each document."""

    works: Index
    groups: Index
    """What stays in one fold."""
    cases: Index
    """What counts once as evidence: a work or, if authors are held out, an author at one time."""
    by_author: bool
    joined: list[tuple[list[str], str]]
    """For each work of several documents: their ids, and why they were joined."""
    meaning: str
    """What a held-out score then stands for."""

    def summary(self, most: int = 3) -> str:
        lines = []
        for reason in _REASONS:
            if works := [ids for ids, why in self.joined if why == reason]:
                lines.append(f"Kept together as one work each, because {reason}:")
                lines += [f"  {listed(ids, 3)}" for ids in works[:most]]
                if works[most:]:
                    lines.append(
                        f"  and {len(works) - most:,} more; `date evaluate --cv` lists them in its JSON"
                    )
        return "\n".join([*lines, self.meaning])


def group(documents: Sequence[Document], resources: Resources) -> Grouping:
    shingles, halves = [], CountCollector(min_count=2)
    texts = (document.text for document in documents)
    for keys, *two in resources.batched(_marks, texts, len, "comparing", len(documents), "document"):  # type: ignore[misc]
        shingles.append(keys)
        for half in two:
            halves.add(half)
    links = [(a, b, BY_TEXT) for a, b in _copies(shingles)] + [(a, b, BY_NAME) for a, b in _parts(documents)]
    links += _chapters(documents, halves.finish())
    pairs = [(a, b) for a, b, _ in links]
    works = _components(pairs, len(documents))
    reasons = {
        works[a]: why for a, _, why in sorted(links, key=lambda link: _REASONS.index(link[2]))
    }  # The weakest.
    members: dict[int, list[str]] = {work: [] for work in reasons}
    for document, work in zip(documents, works.tolist(), strict=True):
        members.get(work, []).append(document.id)
    joined = sorted((sorted(members[work]), why) for work, why in reasons.items())

    authors = Counter(document.author for document in documents if document.author)
    first: dict[str, int] = {}
    pairs += [(place, first.setdefault(d.author, place)) for place, d in enumerate(documents) if d.author]
    groups = _components(pairs, len(documents))
    if len(authors) > 1 and 2 * np.bincount(groups).max() <= len(documents):
        times = _times(documents)[np.unique(works, return_index=True)[1]][works]
        cases = np.unique(groups * (times.max() + 1) + times, return_inverse=True)[1]
        meaning = (
            f"The {len(authors):,} authors are held out whole, so the scores are those for a new author."
        )
        return Grouping(works, groups, cases, True, joined, meaning)
    cause = "One author wrote most of the documents" if authors else "No author column says who wrote what"
    meaning = f"{cause}, so the scores are for the same authors' other works. A new author may fare worse."
    return Grouping(works, works, works, False, joined, meaning)


def _marks(texts: list[str]) -> list[Any]:
    """For each text: a sample of its runs of words, and the words of two halves of its middle."""
    marks: list[tuple] = []
    for text in texts:
        keys, words = _SHINGLES.count(Passage([text], "")).keys, text.split()
        middle, half = len(words) // 2, _COMPARED_WORDS // 2
        first, second = (
            persons.FAMILY.count(Passage([" ".join(part)], ""))
            for part in (words[max(0, middle - half) : middle], words[middle : middle + half])
        )
        marks.append((keys[keys % _SAMPLED == 0], first, second))
    return marks


def _copies(shingles: list[Keys]) -> list[tuple[int, int]]:
    """Pairs in which one text is mostly contained in the other.

    Where texts are pieced together from each other, that chains much of the collection into one. Then both
    must be mostly the same.
    """
    sizes = np.array([len(keys) for keys in shingles])
    _, columns, users = np.unique(np.concatenate(shingles), return_inverse=True, return_counts=True)
    has = csr_array(
        (np.ones(len(columns), np.float32), columns, np.r_[0, sizes.cumsum()]), (len(sizes), len(users))
    )
    has = has[:, (users > 1) & (users <= _FORMULA)]
    shared = triu(has @ has.T, 1, "coo")
    for size in (np.minimum, np.maximum):
        alike = shared.data > np.maximum(_SHARED * size(sizes[shared.row], sizes[shared.col]), 3)
        pairs = list(zip(shared.row[alike].tolist(), shared.col[alike].tolist(), strict=True))
        if np.bincount(_components(pairs, len(sizes))).max() <= max(200, len(sizes) / 20):
            break
    return pairs


def _chapters(documents: Sequence[Document], halves: CountMatrix) -> list[tuple[int, int, str]]:
    """Links between documents that are alike in the way that one person's files are.

    Documents on one topic are alike too, but less so. A cluster's cohesion is the mean cosine between halves
    of its different documents, over that between the two halves of one, both from the collection's mean.
    Unless most clusters are cohesive, they are topics, and only the clearest count as works.
    """
    examples = [
        Example(str(place), "", {"period": d.period or "", "year": float(d.year or 0)})
        for place, d in enumerate(documents)
    ]
    clusters = [(list(map(int, ids)), why) for ids, why in persons.find_people(examples, halves).joined]
    words = np.array([len(document.text.split(maxsplit=_SHORTEST_CHAPTER)) for document in documents])
    clusters = [
        (rows, why)
        for rows, why in clusters
        if why == persons.BY_COPY or np.median(words[rows]) >= _SHORTEST_CHAPTER
    ]
    if not clusters:
        return []
    vectors = FittedFamily.fit(persons.FAMILY, halves).transform(halves)
    first, second = vectors[::2], vectors[1::2]
    first_mean, second_mean = first.mean(axis=0), second.mean(axis=0)
    left, right = first @ second_mean - first_mean @ second_mean, second @ first_mean
    cohesions = []
    for rows, _ in clusters:
        cosines = (first[rows] @ second[rows].T).toarray() - left[rows, None] - right[rows]
        cohesions.append((cosines.sum() - cosines.trace()) / (len(rows) - 1) / max(cosines.trace(), 1e-9))
    chaptered = np.median(np.repeat(cohesions, [len(rows) for rows, _ in clusters])) > _USUAL_COHESION
    return [
        (rows[0], row, BY_TEXT if why == persons.BY_COPY else BY_WORDS)
        for (rows, why), cohesion in zip(clusters, cohesions, strict=True)
        if chaptered or cohesion > _CLEAR_COHESION or why == persons.BY_COPY
        for row in rows[1:]
    ]


def _parts(documents: Sequence[Document]) -> Iterator[tuple[int, int]]:
    """Pairs of one date whose names differ only in a part's number, as `emma_ch01` and `emma_ch02`.

    Rows of a table that have one title count too, as their ids end in their lines.
    """
    first: dict[tuple, int] = {}
    for place, document in enumerate(documents):
        title, count = _PART.subn("", document.id.removesuffix(".txt"))
        if count and any(map(str.isalnum, title)):
            key = title, document.period, document.year, document.author
            if first.setdefault(key, place) != place:
                yield first[key], place


def _times(documents: Sequence[Document]) -> Index:
    """Each document's period or, without periods, its tenth of the span of years."""
    if any(document.period for document in documents):
        return np.unique([document.period or "" for document in documents], return_inverse=True)[1]
    years = np.array([document.year or 0 for document in documents])
    return (years - years.min()) * 10 // (np.ptp(years) + 1)


def _components(pairs: list[tuple[int, int]], count: int) -> Index:
    ends = np.array(pairs, int).reshape(-1, 2).T
    graph = coo_array((np.ones(len(pairs)), tuple(ends)), shape=(count, count))
    return connected_components(graph, directed=False)[1].astype(np.int64)
