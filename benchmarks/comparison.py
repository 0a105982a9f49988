"""Whether `compare` can be trusted: false alarms, planted differences, intervals and replication.

python benchmarks/comparison.py PAN18_FOLDER [RUNS]

The n-grams are counted once, and each run draws authors and groups anew and repeats the test.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.sparse import hstack

import synprofile
from synprofile.analysis.comparison import DEFAULT_SIZES, DEFAULT_TYPES, LEVEL, default_min_authors
from synprofile.analysis.counting import count_ngrams, membership
from synprofile.analysis.folding import by_merit, finding_q_values, fold
from synprofile.analysis.keyness import Design, q_values, sums
from synprofile.analysis.ngram_types import families_of
from synprofile.analysis.sample import Sample
from synprofile.analysis.variables import Variable, read_variable
from synprofile.analysis.writings import Parsing
from synprofile.corpus.options import DEFAULTS
from synprofile.parallel.batches import Resources

POOL = 600
"""The authors that the runs draw from."""


class Pool:
    def __init__(self, variable):
        step = len(variable.authors) // POOL or 1
        variable = Variable(variable.name, variable.authors[::step], variable.values[::step], [])
        sample = Sample.of(variable, Parsing(resources=Resources(cache=True)), "author")
        self.words, authors = sample.words, sample.grouping.units[sample.cells]
        found = [
            block
            for family in families_of(DEFAULT_TYPES, DEFAULT_SIZES)
            for block in count_ngrams(family, sample.chunks, authors, 3, sentences=True)
        ]
        self.names = np.array([f"{block.type}:{ngram}" for block in found for ngram in block.ngrams], object)
        self.sizes = np.array([block.size for block in found for _ in block.ngrams])
        self.counts = hstack([block.counts for block in found], format="csr")
        self.sentences = np.split(np.arange(len(authors)), np.flatnonzero(np.diff(authors)) + 1)

    def draw(self, chance, count):
        return [self.sentences[author] for author in chance.choice(len(self.sentences), count, replace=False)]

    def test(self, cells, x, authors=None):
        """`cells` holds each cell's sentences. Returns the names that were tested, their keyness and q."""
        authors = np.arange(len(cells)) if authors is None else authors
        sentences, owners = np.concatenate(cells), np.repeat(np.arange(len(cells)), list(map(len, cells)))
        design = Design(sums(owners, self.words[sentences]), authors, np.atleast_2d(x).astype(float))
        scaled = membership(owners, design.scale[owners]) @ self.counts[sentences]
        users = np.bincount((membership(authors) @ scaled).indices)
        tested = np.flatnonzero(users >= default_min_authors(authors.max() + 1))
        keyness = design.test(scaled[:, tested])
        q = q_values(keyness.p)
        if len(best := np.flatnonzero(q < LEVEL)):
            best = best[
                by_merit(keyness.z[best], self.sizes[tested[best]], self.names[tested[best]].tolist())
            ]
            counts, scores = self.counts[sentences][:, tested[best]], keyness.scores[:, best]
            folds = fold(counts, self.words[sentences], design.scale[owners], scores, keyness.contrast[best])
            q[best] = np.maximum(q[best], finding_q_values(keyness.p[best], folds, len(q)))
        return self.names[tested], keyness, q


def equal_groups(cells, chance):
    return cells, np.arange(len(cells)) % 2


def one_group_is_a_fifth(cells, chance):
    return cells, np.arange(len(cells)) % 5 == 0


def one_author_writes_a_third(cells, chance):
    return [np.tile(cells[0], len(cells) // 2), *cells[1:]], np.arange(len(cells)) % 2


def one_group_writes_ten_times_as_much(cells, chance):
    x = np.arange(len(cells)) % 2
    return [own if long else own[: len(own) // 10 + 1] for own, long in zip(cells, x, strict=True)], x


def a_fifth_write_ten_times_as_much(cells, chance):
    x = np.arange(len(cells)) % 5 == 0
    return [own if long else own[: len(own) // 10 + 1] for own, long in zip(cells, x, strict=True)], x


def a_tenth_write_twice_as_much(cells, chance):
    x = np.arange(len(cells)) % 10 == 0
    return [own if long else own[: len(own) // 2 + 1] for own, long in zip(cells, x, strict=True)], x


def four_groups(cells, chance):
    return cells, np.arange(len(cells)) % 4 == np.arange(4)[:, None]


def a_skewed_number(cells, chance):
    return cells, chance.lognormal(size=len(cells))


def authors_in_both_groups(cells, chance):
    cuts = [chance.integers(1, len(own)) for own in cells]
    parts = [part for own, cut in zip(cells, cuts, strict=True) for part in np.split(own, [cut])]
    first = chance.integers(2, size=len(cells))
    return parts, np.column_stack([first, 1 - first]).ravel(), np.repeat(np.arange(len(cells)), 2)


NULLS = [
    equal_groups,
    one_group_is_a_fifth,
    one_author_writes_a_third,
    one_group_writes_ten_times_as_much,
    a_fifth_write_ten_times_as_much,
    a_tenth_write_twice_as_much,
    four_groups,
    a_skewed_number,
    authors_in_both_groups,
]


def false_alarms(pool, runs):
    print("runs with any q under .05, and intervals that hold 0:")
    for null in NULLS:
        for count in (30, 200):
            chance, alarms, covered = np.random.default_rng(count), 0, 0
            for _ in range(runs):
                _, keyness, q = pool.test(*null(pool.draw(chance, count), chance))
                alarms += q.min() < LEVEL
                covered += np.mean((keyness.low < 0) & (keyness.high > 0))
            print(f"  {null.__name__}, {count} authors: {alarms} of {runs}; {covered / runs:.1%}", flush=True)


def planted(pool, runs, name="pos:ADJ[ADV]"):
    """One group's sentences that hold the n-gram are repeated."""
    holds = pool.counts[:, pool.names == name].sum(axis=1) > 0
    print(f"runs that find {name}:")
    for count, factor in ((40, 3), (100, 2), (200, 2)):
        chance, found = np.random.default_rng(count), 0
        for _ in range(runs):
            cells, x = equal_groups(pool.draw(chance, count), chance)
            cells[1::2] = [np.repeat(own, np.where(holds[own], factor, 1)) for own in cells[1::2]]
            names, _, q = pool.test(cells, x)
            found += q[names == name][0] < LEVEL
        print(f"  {count} authors, {factor} times as often: {found} of {runs}", flush=True)


def replication(variable, seed):
    order = np.random.default_rng(seed).permutation(len(variable.authors))
    halves = [
        synprofile.compare([variable.authors[i] for i in half], "gender", cache=True, min_authors=least)
        for half in np.array_split(order, 2)
        for least in (None, 2)
    ]
    for own, other in ((halves[0], halves[3]), (halves[2], halves[1])):
        both = own[own.q < LEVEL].merge(other, "left", ["type", "ngram"])
        same, findings = both.effect_x * both.effect_y > 0, both.folded_under_x == ""
        print(
            f"same sign in the other half: {same[findings].mean():.1%} of {findings.sum()} findings, "
            f"{same.mean():.1%} of {len(both)} n-grams"
        )


if __name__ == "__main__":
    gender = read_variable([Path(sys.argv[1])], "gender", DEFAULTS)
    runs = int(sys.argv[2]) if sys.argv[2:] else 100
    for split in range(2):
        replication(gender, split)
    drawn = Pool(gender)
    planted(drawn, runs // 5)
    false_alarms(drawn, runs)
