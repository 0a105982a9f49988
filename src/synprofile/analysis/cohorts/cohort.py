"""What each group is made of, and how groups differ.

An author's estimate leans towards the training people, so adding estimates up pulls every group that way.
Where the user labelled a sample of a group, `prediction_powered` corrects by those labels. Elsewhere
`adjustment` corrects by the model's measured errors, and its interval allows for those being different on
this text.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from math import hypot, isnan
from typing import Any

import numpy as np
import pandas as pd

from synprofile.analysis.cohorts.adjustment import DRAWS, Setting, mean_draws, share_draws
from synprofile.analysis.cohorts.intervals import TAIL, Interval, Z
from synprofile.analysis.cohorts.labelling import filled, read_labelled
from synprofile.analysis.cohorts.labels import LabelScores, chosen_labels, language_models
from synprofile.analysis.cohorts.prediction_powered import MIN_LABELS, powered_mean, powered_shares
from synprofile.analysis.cohorts.profiles import NO_GROUP, Profiles
from synprofile.analysis.cohorts.shift import FOREIGN, foreignness
from synprofile.corpus.labels.kinds import natural_order
from synprofile.corpus.tables import listed
from synprofile.learning.arrays import Floats, Index
from synprofile.learning.predictor import NO_EVIDENCE
from synprofile.profiling.profiler import Profiler

ADJUSTED = "adjusted"
POWERED = "prediction-powered"
CANT_TELL = "can't tell"
DIFFERENCE = "difference"
NO_BASIS = "too few usable estimates"
TOO_UNCERTAIN = "too uncertain without labels"

WIDEST_SHARE = 0.8
WIDEST_MEAN = 2.0
"""A wider interval tells nothing. The second is in standard deviations of the training people."""
LEAST_ESTIMATED = 0.5
"""If a smaller share of a group has estimates, they don't stand for it."""
MISSING_SPREAD = 0.4
"""Those without an estimate are taken to differ from the others by about this many standard deviations."""
ALL_PAIRS = 10
"""With more groups than this, each is compared with the largest alone."""
_NOT_RANDOM = 4.0
"""Standard errors between the predictions for the sample and for its group."""


@dataclass(frozen=True)
class Row:
    """One class's share or one number's mean in a group, or its difference between two."""

    group: str
    label: str
    name: str | None
    """The class."""
    n: int
    """The authors whom it rests on."""
    interval: Interval
    method: str
    other: str | None = None
    """For a difference, the group that is subtracted."""
    labels: int = 0
    worth: float | None = None
    """How many more labels would have been needed without the model."""
    cause: str | None = None
    """Why it can't be told."""


@dataclass(frozen=True)
class Group:
    name: str
    authors: int
    without_profile: int
    familiarity: float | None
    words: float | None
    """The medians."""
    without_estimate: dict[str, dict[str, int]]
    """By label and cause."""


@dataclass
class Cohort:
    profiles: Profiles
    labels: list[LabelScores]
    labelled: dict[str, pd.Series] = field(default_factory=dict)
    """Each label's given values, by the profiles' rows."""
    remarks: list[str] = field(default_factory=list)

    @classmethod
    def of(
        cls, profiles: Profiles, profiler: Profiler, labelled: Any = None, labels: Sequence[str] = ()
    ) -> "Cohort":
        """`profiler` made the profiles. `labelled` is a file or DataFrame with a sample's labels."""
        names, models = chosen_labels(profiles, labels), language_models(profiler, profiles)
        scores = [LabelScores.of(name, profiles, models) for name in names]
        if labelled is None:
            return cls(profiles, scores)
        return cls(profiles, scores, *read_labelled(labelled, profiles, scores))

    @cached_property
    def members(self) -> dict[str, Index]:
        found = self.profiles.groups.groupby(self.profiles.groups).indices
        return {
            name: found[name]
            for name in sorted(found, key=lambda name: (name == NO_GROUP, natural_order(name)))
        }

    @cached_property
    def groups(self) -> list[Group]:
        profiled = self.profiles.profiled
        causes = {label.name: self.profiles.text(f"{label.name}_note").to_numpy() for label in self.labels}

        def median(values: Floats) -> float | None:
            known = values[~np.isnan(values)]
            return float(np.median(known)) if len(known) else None

        groups = []
        for name, rows in self.members.items():
            own = rows[profiled[rows]]
            lacking = {
                label.name: dict(Counter(note or NO_EVIDENCE for note in notes))
                for label in self.labels
                if len(notes := causes[label.name][own[~label.estimated[own]]])
            }
            medians = median(self._familiarity[own]), median(self._words[own])
            groups.append(Group(name, len(rows), len(rows) - len(own), *medians, lacking))
        return groups

    @cached_property
    def estimates(self) -> list[Row]:
        found = []
        for label in self.labels:
            given = self.labelled.get(label.name, pd.Series())
            classes = list(dict.fromkeys([*label.classes, *sorted(set(given))])) if label.classes else []
            for group, rows in self.members.items():
                if group != NO_GROUP:
                    people = rows[self.profiles.people[rows]]
                    sample = given[given.index.isin(people)]
                    if len(sample) >= MIN_LABELS:
                        found += self._powered(label, classes, group, people, sample)
                    else:
                        found += self._adjusted(label, group, people)
        return found

    @cached_property
    def differences(self) -> list[Row]:
        """Each group may be shifted in its own way, so their errors are taken as independent."""
        sizes = {group.name: group.authors for group in self.groups if group.name != NO_GROUP}
        largest = max(sizes, key=sizes.__getitem__)
        pairs = (
            list(combinations(sizes, 2))
            if len(sizes) <= ALL_PAIRS
            else [(name, largest) for name in sizes if name != largest]
        )
        rows = {(row.label, row.name, row.group): row for row in self.estimates}
        found = []
        for first, second in pairs:
            for label, name in dict.fromkeys(key[:2] for key in rows if key[2] == first):
                if b := rows.get((label, name, second)):
                    a = rows[label, name, first]
                    known = CANT_TELL not in (a.method, b.method)
                    widest = Interval(
                        np.nan, a.interval.low - b.interval.high, a.interval.high - b.interval.low
                    )
                    interval = a.interval.minus(b.interval) if known else widest
                    found.append(
                        Row(
                            first,
                            label,
                            name,
                            a.n + b.n,
                            interval,
                            DIFFERENCE if known else CANT_TELL,
                            second,
                        )
                    )
        return sorted(found, key=lambda row: [label.name for label in self.labels].index(row.label))

    @cached_property
    def notes(self) -> list[str]:
        """What was assumed, and what the user should know."""
        adjusted = {row.label for row in self.estimates if not row.labels and row.cause != NO_BASIS}
        derived = {label.name for label in self.labels if label.derived}
        unlabelled = any(row.label in derived and row.n and not row.labels for row in self.estimates)
        ages = ["The shares of age groups can only be told from a labelled sample."] * unlabelled
        return [
            *self.remarks,
            *ages,
            *self._assumptions([label for label in self.labels if label.name in adjusted]),
        ]

    def _powered(
        self, label: LabelScores, classes: list[str], group: str, people: Index, sample: pd.Series
    ) -> list[Row]:
        values, rows = filled(label, people), np.searchsorted(people, sample.index)
        if classes:
            values = np.pad(values, ((0, 0), (0, len(classes) - len(label.classes))), constant_values=1)
            intervals, effective = powered_shares(values, rows, pd.Index(classes).get_indexer(sample))
        else:
            intervals, effective = powered_mean(values[:, 0], rows, sample.to_numpy(float))
        if _seems_picked(values, rows):
            self.remarks.append(
                f"The authors of {group} whose {label.name} is labelled don't look like a random sample of "
                "it. The estimates hold only if they are one; draw one with --sample."
            )
        worth = max(effective - len(rows), 0)
        names: Sequence[str | None] = classes or [None]
        return [
            Row(group, label.name, name, len(people), interval, POWERED, None, len(rows), worth)
            for name, interval in zip(names, intervals, strict=True)
        ]

    def _adjusted(self, label: LabelScores, group: str, people: Index) -> list[Row]:
        count, (least, most) = int(label.estimated[people].sum()), label.bounds
        names: Sequence[str | None] = label.classes or [None]
        if label.derived or count < max(LEAST_ESTIMATED * len(people), 1):
            unknown = Interval(np.nan, least, most)
            return [Row(group, label.name, name, count, unknown, CANT_TELL, cause=NO_BASIS) for name in names]
        draws, missing = self._draws(label, people), 1 - count / len(people)
        intervals = [_summary(column, label, missing) for column in draws.T]
        return [
            Row(group, label.name, name, count, interval, CANT_TELL, cause=TOO_UNCERTAIN)
            if isnan(interval.estimate)
            else Row(group, label.name, name, count, interval, ADJUSTED)
            for name, interval in zip(names, intervals, strict=True)
        ]

    def _draws(self, label: LabelScores, people: Index) -> Floats:
        """Each language is corrected apart. Their draws share a seed, and so err together."""
        rows, langs = people[label.estimated[people]], self._langs
        draws = np.zeros((DRAWS, len(label.classes) or 1))
        for lang in sorted(set(langs[rows])):
            own = rows[langs[rows] == lang]
            setting, weight = (
                self._setting(label, lang, own, people[langs[people] == lang]),
                len(own) / len(rows),
            )
            if not label.classes:
                draws += weight * mean_draws(label.values[own, 0], setting)
            elif len(columns := [label.classes.index(name) for name in label.base_rates[lang]]) > 1:
                draws[:, columns] += weight * share_draws(label.values[own][:, columns], setting)
            else:
                draws[:, columns] += weight
        return draws

    def _setting(self, label: LabelScores, lang: str, rows: Index, people: Index) -> Setting:
        """`rows` are those of `people` who have an estimate. The others still tell what the text is like."""
        predictor = label.predictors[lang]
        genres = label.genres[lang]
        counts = Counter(genres.get(corpus, "") for corpus in self._nearest[people])
        genre = max(sorted(counts), key=counts.__getitem__)
        seen = [check for check in predictor.checks if not check.unseen]
        alike = [check for check in seen if genres.get(check.corpus, "") == genre]
        check = max(alike or seen, key=lambda one: one.people, default=None)
        familiarity = float(np.median(np.nan_to_num(self._familiarity[people], nan=FOREIGN)))
        if seen and not alike:  # The text may be familiar, but the label was never checked on its kind.
            familiarity = min(familiarity, FOREIGN)
        return Setting(predictor, label.shift, check, familiarity, self._words[rows])

    def _assumptions(self, adjusted: list[LabelScores]) -> Iterator[str]:
        if not adjusted:
            return
        if assumed := [label.name for label in adjusted if not label.shift.corpora]:
            yield (
                f"The model was never scored on a held-out corpus for {listed(assumed)}. On unfamiliar "
                "text it is assumed to shift a little further than the bundled models do."
            )
        if np.isnan(self._familiarity).all():
            yield "The profiles don't say how familiar their text is, so it is assumed to be a new corpus."
        elif foreign := [one.name for one in self.groups if foreignness(one.familiarity or 1) > 0.5]:
            whose = f" of {listed(foreign, 5)}" if self.profiles.by else ""
            yield (
                f"The text{whose} is unlike the training text, which widens the intervals. "
                "Labels narrow them: see --sample."
            )
        if few := [label.name for label in adjusted if label.name in self.labelled]:
            yield f"Where a group has under {MIN_LABELS} labels for {listed(few)}, they weren't used."

    @cached_property
    def _familiarity(self) -> Floats:
        return self.profiles.numbers("familiarity")

    @cached_property
    def _words(self) -> Floats:
        return self.profiles.numbers("n_words").clip(1)

    @cached_property
    def _langs(self) -> np.ndarray:
        return self.profiles.langs.to_numpy()

    @cached_property
    def _nearest(self) -> np.ndarray:
        return self.profiles.text("nearest_corpus").to_numpy()


def _summary(draws: Floats, label: LabelScores, missing: float) -> Interval:
    """Without an estimate if it can't be told. `missing` is the share of the group that the draws lack."""
    (least, most), (low, high) = label.bounds, np.quantile(draws, [TAIL, 1 - TAIL]).tolist()
    middle, deviation = (low + high) / 2, 0.5 if label.classes else label.deviation
    half = hypot(high - middle, Z * MISSING_SPREAD * deviation * missing)
    # A mean's width is judged first, as cutting it to the range could make a wild one look precise.
    if not label.classes and (2 * half > WIDEST_MEAN * deviation or not least <= middle <= most):
        return Interval(np.nan, least, most)
    low, high = max(middle - half, least), min(middle + half, most)
    told = not label.classes or high - low <= WIDEST_SHARE
    return Interval(float(draws.clip(least, most).mean()) if told else np.nan, low, high)


def _seems_picked(values: Floats, rows: Index) -> bool:
    """Whether the sample's predictions are higher, lower or more extreme than chance allows."""
    ranks = pd.DataFrame(values).rank(pct=True).to_numpy()
    ranks = np.hstack([ranks, np.abs(ranks - 0.5)])
    errors = ranks.std(axis=0) * np.sqrt(1 / len(rows) - 1 / len(ranks))
    return bool(np.any(np.abs(ranks[rows].mean(axis=0) - ranks.mean(axis=0)) > _NOT_RANDOM * errors + 1e-9))
