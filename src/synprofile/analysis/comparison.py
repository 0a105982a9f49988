"""Comparing groups: read, parse, count, test each n-gram, correct for their number, and fold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from synprofile.analysis.counting import NgramCounts, count_ngrams, membership
from synprofile.analysis.folding import by_merit, finding_q_values, fold
from synprofile.analysis.grouping import Grouping, Unit
from synprofile.analysis.keyness import Design, Floats, q_values, sums
from synprofile.analysis.sample import Sample
from synprofile.analysis.variables import Variable
from synprofile.analysis.writings import Parsing
from synprofile.errors import SynprofileError
from synprofile.features.family import Ngrams
from synprofile.features.passage import Passage
from synprofile.features.subtrees import Index

DEFAULT_TYPES = ("pos", "rel", "word")
DEFAULT_SIZES = (2, 4)
LEVEL = 0.05
"""An n-gram differs if its q is below this."""
PER = 1000
"""Rates are for this many words."""
_FOLDING_BUDGET = 20_000_000
"""Folding reads at most about this many words times types. Beyond that, it reads every n-th sentence."""

Columns = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Group:
    name: str
    units: int
    words: int
    sentences: int
    weight: float
    """Its words, with prolific authors scaled down."""


@dataclass(frozen=True)
class Comparison:
    by: str
    unit: Unit
    min_authors: int
    lowercase: bool
    groups: list[Group]
    columns: Columns
    """A row for each n-gram that was tested: the findings, what is folded under them, and the rest."""
    parents: Index
    """For each n-gram that differs, the row of the finding that it is folded under, or -1."""
    sample: Sample
    occurrences: csr_array
    """The findings' counts in every `step`-th sentence of the sample."""
    step: int

    @property
    def findings(self) -> int:
        return self.occurrences.shape[1]


def compare_groups(
    variable: Variable,
    families: Sequence[Ngrams],
    parsing: Parsing,
    unit: Unit = "author",
    min_authors: int | None = None,
) -> Comparison:
    if unit not in get_args(Unit):
        raise SynprofileError(f"the unit is author or document, not {unit!r}")
    if min_authors is not None and min_authors < 1:
        raise SynprofileError(f"min_authors must be 1 or more, not {min_authors}")
    sample = Sample.of(variable, parsing.serving(families), unit)
    grouping, cells = sample.grouping, sample.cells
    design = Design(sums(cells, sample.words), grouping.units, grouping.contrasts)
    groups, least = _groups(sample, design), min_authors or default_min_authors(int(grouping.units.max()) + 1)

    # Test a type and a size at a time, and keep by sentence only the n-grams that may turn out to differ.
    step = 1 + int(sample.words.sum()) * len(families) // _FOLDING_BUDGET
    scaling = membership(cells, design.scale[cells])
    blocks, scores, hopeful = [], [], []
    for family in families:
        for found in count_ngrams(family, sample.chunks, grouping.units[cells], least, sentences=True):
            if found.ngrams:
                block, block_scores = _tested(found, scaling @ found.counts, design, grouping, groups)
                blocks.append(block)
                scores.append(block_scores)
                rows = found.counts[::step] if step > 1 else found.counts
                hopeful.append(rows[:, np.flatnonzero(block["p"] < LEVEL)])
    if not blocks:
        raise SynprofileError(f"no n-gram was used by {least} {unit}s; lower --min-authors or --sizes")
    sample.chunks[:] = map(Passage.bare, sample.chunks)
    columns = {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}
    columns["q"] = q_values(columns["p"])

    # Ties go by name, so that the order of the authors changes nothing.
    ties = np.argsort(columns["ngram"], kind="stable").argsort()
    best = np.flatnonzero(columns["q"] < LEVEL)
    best = best[np.argsort(ties[best])]
    best = best[by_merit(columns["z"][best], columns["size"][best], columns["ngram"][best].tolist())]
    counts = _gathered(hopeful, [block["p"] < LEVEL for block in blocks], best)
    words, scale = sample.words[::step], design.scale[cells[::step]]
    folds = fold(counts, words, scale, np.hstack(scores)[:, best], columns["group"][best])
    columns["q"][best] = np.maximum(
        columns["q"][best], finding_q_values(columns["p"][best], folds, len(ties))
    )
    differs, parents = columns["q"] < LEVEL, np.full(len(ties), -1)
    parents[best] = np.where((folds >= 0) & differs[best], best[folds], -1)
    findings = np.sum(differs & (parents < 0))

    order = np.lexsort(
        [ties, -np.abs(columns["z"]).round(9), columns["q"].astype(np.float32), parents >= 0, ~differs]
    )
    places = np.append(np.argsort(order), -1)
    parents, columns = places[parents[order]], {name: column[order] for name, column in columns.items()}
    names = np.append(columns["type"][:findings] + ":" + columns["ngram"][:findings], "")
    columns |= {
        "group": np.array(grouping.subjects, object)[columns["group"]],
        "folded_under": names[parents],
    }
    occurrences = counts[:, np.argsort(places[best])[:findings]]
    lowercase, parents = families[0].lowercase, parents[: differs.sum()]
    return Comparison(
        variable.name, unit, least, lowercase, groups, columns, parents, sample, occurrences, step
    )


def default_min_authors(authors: int) -> int:
    """An n-gram of under ten authors can hardly pass, and each test makes it harder for the others."""
    return max(2, min(10, authors // 4))


def _groups(sample: Sample, design: Design) -> list[Group]:
    groups = []
    for place, name in enumerate(sample.grouping.groups):
        own = sample.grouping.members == place
        units, lengths = len(np.unique(sample.grouping.units[own])), sample.words[own[sample.cells]]
        groups.append(Group(name, units, int(lengths.sum()), len(lengths), design.weights[own].sum()))
    return groups


def _tested(
    found: NgramCounts, scaled: csr_array, design: Design, grouping: Grouping, groups: Sequence[Group]
) -> tuple[Columns, Floats]:
    """The rows of one type and size, with the contrast's number as `group`, and the scores."""
    keyness, count = design.test(scaled), len(found.ngrams)
    columns: Columns = {
        "type": np.full(count, found.type, object),
        "size": np.full(count, found.size),
        "ngram": np.array(found.ngrams, object),
        "group": keyness.contrast,
        **{name: getattr(keyness, name) for name in ("effect", "low", "high", "z", "p")},
        "q": keyness.p,
        "count": found.counts.sum(axis=0),
        "authors": found.users,
    }
    # An author has several cells in one half of a number's range.
    pairs, merged = np.unique(grouping.units * len(groups) + grouping.members, return_inverse=True)
    scaled = membership(merged) @ scaled if len(pairs) < len(merged) else scaled
    places = np.repeat(pairs % len(groups) * count, np.diff(scaled.indptr)) + scaled.indices
    totals, users = (
        np.bincount(places, w, len(groups) * count).reshape(-1, count) for w in (scaled.data, None)
    )
    for place, group in enumerate(groups):
        columns[f"rate_{group.name}"] = PER * totals[place] / group.weight
        columns[f"share_{group.name}"] = users[place] / group.units
    return columns, keyness.scores


def _gathered(blocks: list[csr_array], held: list[NDArray[np.bool_]], wanted: Index) -> csr_array:
    """The wanted columns side by side, from blocks that hold only some of theirs. Empties `blocks`."""
    chosen = np.zeros(sum(map(len, held)), bool)
    chosen[wanted] = True
    parts = np.split(chosen, np.cumsum(list(map(len, held)))[:-1])
    narrow = [blocks.pop(0)[:, np.flatnonzero(part[own])] for part, own in zip(parts, held, strict=True)]
    return hstack(narrow, format="csr")[:, (np.cumsum(chosen) - 1)[wanted]]
