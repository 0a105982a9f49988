"""Telling which files are by the same person, so that a person is never on both sides of a fold.

Files are compared by their words and word pairs. Labels never join two files. They only keep files apart,
and so give a control: files whose labels conflict are strangers, and show how alike strangers can be.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array, csr_array, vstack
from scipy.sparse.csgraph import connected_components

from synprofile.corpus.author import Author
from synprofile.corpus.labels.kinds import label_names
from synprofile.corpus.tables import listed
from synprofile.features.counts import CountMatrix
from synprofile.features.surface import Words
from synprofile.features.weighting import FittedFamily, squared_lengths
from synprofile.learning.arrays import Floats, Index, Mask
from synprofile.learning.dataset import Example

FAMILY = Words(tokens="marks", sizes=(1, 2), tfidf=True, sublinear=True)

BY_COLUMN = "the person column says so"
BY_COPY = "they hold the same text"
BY_WORDS = "they share far more words than strangers do, and no label conflicts"

BLOCK = 1000
"""A larger corpus is compared in blocks of this many files, in which files that share rare words meet."""
_RARE = 30
"""A rare word or pair is in at most this many halves of files."""
_COPY = 0.6
"""The cosine, above that of strangers, from which two files hold the same text."""
_LEAD, _CLEAR_LEAD, _CLEAR_LIKENESS = 0.15, 0.3, 0.5
_REPEATED_SHARE, _FALSE_SHARE, _CLEAR_FALSE_SHARE = 0.45, 0.25, 0.1
_LARGE_CLASS = 0.07
"""From this share of all pairs on, a label's classes are too large to be one person each."""
_THRESHOLDS = (0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5)


@dataclass(frozen=True)
class People:
    numbers: Index
    """Each file's writer."""
    joined: list[tuple[list[str], str]]
    """For each person with several files: their ids, and why they were joined."""

    def summary(self, most: int = 8) -> str:
        lines = [f"The {len(self.numbers):,} files are taken to be by {self.numbers.max() + 1:,} people."]
        for reason in (BY_COLUMN, BY_COPY, BY_WORDS):
            if groups := [ids for ids, why in self.joined if why == reason]:
                lines.append(f"Joined as one person each, because {reason}:")
                lines += [f"  {listed(ids, 12)}" for ids in groups[:most]]
                if groups[most:]:
                    lines.append(f"  and {len(groups) - most:,} more; `evaluate -o DIR` lists them all")
        if any(why != BY_COLUMN for _, why in self.joined):
            lines.append("To overrule this, add a person column to the truth table, or use --no-join.")
        return "\n".join(lines)


def find_people(files: Sequence[Example | Author], halves: CountMatrix | None = None) -> People:
    """Join files by the person column and, given the features of each file's two halves, by their text."""
    first: dict[str, int] = {}
    links = [(row, first.setdefault(f.person, row), BY_COLUMN) for row, f in enumerate(files) if f.person]
    if halves is not None:
        named, codes = np.array([file.person is not None for file in files]), _label_codes(files)
        labels = [file.labels for file in files]
        classes = np.array(
            [any(isinstance(row.get(name), str) for row in labels) for name in label_names(labels)]
        )
        for pool in _pools(files):
            if named[pool].all():
                continue
            rows, counts = np.flatnonzero(pool), halves.select(np.repeat(pool, 2))
            fitted = FittedFamily.fit(FAMILY, counts)
            for block in _blocks(fitted, counts):
                own = rows[block]
                vectors = fitted.transform(counts.select(np.repeat(np.isin(np.arange(len(rows)), block), 2)))
                found = _links(vectors[::2], vectors[1::2], codes[own], classes, named[own])
                links += [(own[a], own[b], reason) for a, b, reason in found]
    numbers = _components(np.array([link[:2] for link in links], int).reshape(-1, 2).T, len(files))
    # A person gets the weakest of the reasons that joined their files.
    ranked = sorted(links, key=lambda link: (BY_COLUMN, BY_COPY, BY_WORDS).index(link[2]))
    reasons = {numbers[a]: reason for a, b, reason in ranked if a != b}
    ids: dict[int, list[str]] = {person: [] for person in reasons}
    for file, person in zip(files, numbers.tolist(), strict=True):
        ids.get(person, []).append(file.id)
    return People(numbers, sorted((sorted(ids[person]), why) for person, why in reasons.items()))


def _pools(files: Sequence[Example | Author]) -> Iterator[Mask]:
    """The files to compare: those of each language, and of each corpus, which may alone repeat people."""
    languages, corpora = np.array([file.lang for file in files]), np.array([file.corpus for file in files])
    for lang in np.unique(languages):
        yield (spoken := languages == lang)
        if len(names := np.unique(corpora[spoken])) > 1:
            yield from (spoken & (corpora == name) for name in names)


def _links(
    first: csr_array, second: csr_array, codes: Index, classes: Mask, named: Mask
) -> Iterator[tuple[int, int, str]]:
    """Pairs of files that are one person's, from the vectors of their halves.

    `codes` is files by labels, `classes` marks the labels that are classes, and `named` the files that have
    a person already.
    """
    if len(codes) < 2:
        return
    likeness, copies = _likeness(first, second)
    open_pairs = ~(named[:, None] & named) & ~np.eye(len(codes), dtype=bool)
    yield from ((a, b, BY_COPY) for a, b in np.argwhere(np.triu(copies & open_pairs)).tolist())
    conflict = np.zeros(likeness.shape, bool)
    for code in codes.T:
        conflict |= (code[:, None] != code) & (code[:, None] > 0) & (code > 0)
    possible = open_pairs & ~conflict
    if not conflict.any() or not possible.any():
        return

    for code in codes.T[classes]:
        # What most pairs of a class have in common is a sign of the class, and not of one person.
        known = open_pairs & (code[:, None] > 0) & (code > 0)
        same = known & (code[:, None] == code)
        if _LARGE_CLASS * known.sum() < same.sum() < known.sum():
            likeness[same] -= max(
                np.quantile(likeness[same], 0.25) - np.quantile(likeness[known & ~same], 0.35), 0
            )

    # As in target-decoy competition: a file's best possible match should seldom lose to a known stranger.
    own, rival = (np.where(pairs, likeness, -np.inf).max(axis=1) for pairs in (possible, conflict))
    lead = np.where(np.isfinite(own), own, np.nan) - np.where(np.isfinite(rival), rival, np.nan)
    odds = max(possible.sum() / conflict.sum(), 0.25)

    def false_share(margin: float) -> float:
        return float((np.sum(lead < -margin) + 0.5) * odds / max(int(np.sum(lead > margin)), 1e-9))

    if np.sum(lead > _LEAD) >= _REPEATED_SHARE * (~named).sum() and false_share(_LEAD) <= _FALSE_SHARE:
        clusters = _clusters(likeness, possible, conflict, float(np.median(own[lead > _LEAD])))
    elif false_share(_CLEAR_LEAD) <= _CLEAR_FALSE_SHARE:
        clear = possible & (likeness > np.maximum(rival + _CLEAR_LEAD, _CLEAR_LIKENESS)[:, None])
        clusters = _average_linkage(likeness, clear & clear.T, _CLEAR_LIKENESS)
    else:
        return
    heads = np.unique(clusters, return_index=True)[1]
    yield from ((row, head, BY_WORDS) for row, head in enumerate(heads[clusters].tolist()))


def _likeness(first: csr_array, second: csr_array) -> tuple[Floats, Mask]:
    """How alike each two files are, where 0 is as strangers and 1 is as a file's own two halves.

    This is Spearman's correction for attenuation, r_ab / √(r_aa · r_bb), so small files compare with large
    ones. The second result marks the pairs that are copies.
    """
    from synprofile.learning.gram import gram

    mean = (first + second) / 2
    cosines, lengths = gram(mean), np.sqrt(squared_lengths(mean)).clip(1e-9)
    others = np.where(np.eye(len(cosines), dtype=bool), np.nan, cosines)
    usual = np.nanmedian(others, axis=1)
    expected = usual[:, None] * usual / max(np.median(usual), 1e-9)
    noise = 1.48 * np.nanmedian(np.abs(others - expected))
    own = first.multiply(second).sum(axis=1) - np.diag(expected)
    own = np.maximum((own + np.median(own)) / 2, max(3 * noise, 1e-3))
    scale = lengths[:, None] * lengths
    copies = (cosines - expected > _COPY * (scale - expected)) & (cosines > _COPY * scale)
    return (cosines - expected) / np.sqrt(own[:, None] * own), copies | (cosines > 0.99 * scale)


def _clusters(likeness: Floats, possible: Mask, conflict: Mask, usual: float) -> Index:
    """Clusters at the lowest threshold that few clusters of known strangers reach with each other.

    `usual` is how alike a person's closest files are. Where people have few files, it's how alike all are.
    """
    for threshold in _THRESHOLDS:
        clusters = _average_linkage(likeness, possible, threshold)
        members = np.eye(clusters.max() + 1, dtype=np.float32)[clusters]
        members /= members.sum(axis=0)
        decoys = (members.T @ likeness @ members > threshold) & (members.T @ conflict @ members > 0)
        false_share = decoys.any(axis=1).mean() * possible.sum() / conflict.sum()
        if false_share <= _FALSE_SHARE and threshold >= usual * members.shape[1] / len(members) * 0.6:
            break
    return clusters


def _average_linkage(likeness: Floats, allowed: Mask, threshold: float) -> Index:
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    distances = np.where(allowed, 2 - likeness.clip(-1, 1.5), 1e9)
    return fcluster(linkage(squareform(distances, checks=False), "average"), 2 - threshold, "distance") - 1


def _blocks(fitted: FittedFamily, counts: CountMatrix) -> list[Index]:
    """The files in ascending blocks, such that each is with the one that shares most of its rare words."""
    count = len(counts) // 2
    if count <= BLOCK:
        return [np.arange(count)]
    parts = (fitted.transform(CountMatrix(counts.keys, [block])) for block in counts.blocks)
    rare = vstack([part[:, fitted.statistics <= _RARE] for part in parts], "csr")
    rare = rare[::2] + rare[1::2]
    columns, nearest = rare.T.tocsr(), np.arange(count)
    for start in range(0, count, BLOCK):
        shared = rare[start : start + BLOCK] @ columns
        rows = np.repeat(np.arange(start, start + shared.shape[0]), np.diff(shared.indptr))
        shared.data[shared.indices == rows] = 0
        found = shared.max(axis=1).toarray().ravel() > 0
        nearest[start : start + BLOCK][found] = shared.argmax(axis=1)[found]
    groups = _components(np.array([np.arange(count), nearest]), count)
    order = np.argsort(groups, kind="stable")
    cuts = np.searchsorted(groups[order], groups[order][BLOCK::BLOCK])
    # A group that is larger than a block has to be cut.
    return [
        np.sort(part)
        for run in np.split(order, cuts)
        for part in np.array_split(run, 1 + len(run) // (2 * BLOCK))
    ]


def _components(pairs: Index, count: int) -> Index:
    graph = coo_array((np.ones(pairs.shape[1]), tuple(pairs)), shape=(count, count))
    return connected_components(graph, directed=False)[1].astype(np.int64)


def _label_codes(files: Sequence[Example | Author]) -> Index:
    """Files by labels: a number for each distinct value, and 0 where it is unknown."""
    labels = [file.labels for file in files]
    columns = []
    for name in label_names(labels):
        codes: dict[object, int] = {None: 0}
        columns.append([codes.setdefault(row.get(name), len(codes)) for row in labels])
    return np.array(columns, np.int64).reshape(-1, len(files)).T
