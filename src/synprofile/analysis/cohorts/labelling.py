"""The user's own labels: drawing whom to label, and reading the table once it is filled in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from synprofile.analysis.cohorts.intervals import Z, wilson
from synprofile.analysis.cohorts.labels import LabelScores
from synprofile.analysis.cohorts.prediction_powered import MIN_LABELS, effective_labels, with_shares
from synprofile.analysis.cohorts.profiles import NO_GROUP, Profiles, texts
from synprofile.corpus.files import InputError
from synprofile.corpus.labels import ages
from synprofile.corpus.labels.truth import name_of, read_truth
from synprofile.corpus.labels.values import class_key
from synprofile.corpus.names import fold
from synprofile.corpus.tables import column_name, listed
from synprofile.errors import SynprofileError
from synprofile.features.keys import string_keys
from synprofile.learning.arrays import Floats

STRATUM = "sampled_group"
"""The column of a drawn sample that says from which group each author was drawn."""


@dataclass(frozen=True)
class Forecast:
    """The half-width that an interval should have once the sample is labelled."""

    group: str
    label: str
    numeric: bool
    labels: int
    alone: float
    with_model: float


def draw_sample(profiles: Profiles, size: int, seed: int = 0) -> list[int]:
    """The rows of `size` authors, shared evenly among the groups, in a random order.

    Authors are ranked by a hash of their id, so a larger sample holds every smaller one.
    """
    groups = profiles.groups[profiles.people & (profiles.groups != NO_GROUP)]
    if groups.empty:
        raise InputError(profiles.source, "has no author with a profile to label")
    if size < (least := int(groups.value_counts().clip(upper=MIN_LABELS).sum())):
        raise SynprofileError(f"each group needs {MIN_LABELS} labels, so the sample needs {least} or more")
    keys = string_keys([f"{seed} {id}" for id in profiles.table["id"][groups.index]])
    shuffled = groups.iloc[np.argsort(keys, kind="stable")]
    turns = shuffled.groupby(shuffled).cumcount().to_numpy()
    return shuffled.index[np.sort(np.argsort(turns, kind="stable")[:size])].tolist()


def forecasts(profiles: Profiles, labels: Sequence[LabelScores], sample: list[int]) -> list[Forecast]:
    """For a share of one half, or a number that spreads as in training, if the model is calibrated."""
    found = []
    for group, count in profiles.groups[sample].value_counts().sort_index().items():
        rows = np.flatnonzero(profiles.people & (profiles.groups == group))
        for label in labels:
            values = filled(label, rows)
            if label.classes:
                even = np.full(len(label.classes), 1 / len(label.classes))
                explained = with_shares(values, even).var(axis=0).sum() / (1 - even[0] or 1)
            else:
                explained = min(values.var() / (label.deviation**2 or 1), 0.9)
            halves = [
                wilson(0.5, size).high - 0.5 if label.classes else Z * label.deviation / size**0.5
                for size in (count, effective_labels(1 - explained, count, len(rows)))
            ]
            found.append(Forecast(group, label.name, not label.classes, count, *map(float, halves)))
    return found


def filled(label: LabelScores, rows: np.ndarray) -> Floats:
    """These authors' values, with one that says nothing for those without an estimate."""
    values, known = label.values[rows], label.estimated[rows]
    neutral = values[known].mean() if known.any() and not label.classes else 1.0
    return np.where(known[:, None], values, neutral)


def read_labelled(
    source: Any, profiles: Profiles, labels: Sequence[LabelScores]
) -> tuple[dict[str, pd.Series], list[str]]:
    """Each label's given values by the profiles' rows, and what the user should know about them."""
    path = name_of(source)
    wanted: dict[str, Any] = {column_name(one.name): "class" if one.classes else "number" for one in labels}
    if ages.AGE_GROUP in wanted:
        wanted.setdefault(ages.AGE, None)
    truth = read_truth(source, wanted | {STRATUM: "class"})
    ids = profiles.table["id"][profiles.people]
    exact, folded = set(ids), {fold(id).lstrip("@"): id for id in ids}
    names = texts(pd.Series([row.id for row in truth], dtype=object), missing=())
    names = [name if name in exact else folded.get(fold(name).lstrip("@"), "") for name in names]
    if not any(names):
        cause = f"none of its ids, such as {truth[0].id!r}, is that of an author with a profile"
        raise InputError(path, cause)
    strata = pd.Series({name: row.labels.get(STRATUM) for row, name in zip(truth, names, strict=True)})
    if (ids[~ids.duplicated(keep=False)].map(strata).groupby(profiles.groups).nunique() > 1).any():
        cause = "this sample was drawn evenly from each group, so it is no random sample of these groups"
        raise InputError(path, f"{cause}; give the same --by as with --sample")
    notes = []
    if strays := [row.id for row, name in zip(truth, names, strict=True) if not name]:
        notes.append(f"Labelled ids without a profile were left out ({len(strays):,}): {listed(strays, 3)}.")

    found = {}
    for label in labels:
        values: dict[str, Any] = {}
        spellings = {class_key(name): name for name in label.classes}
        for row, name in zip(truth, names, strict=True):
            value = row.labels.get(column_name(label.name))
            if label.name == ages.AGE_GROUP and (age := row.labels.get(ages.AGE, value)) is not None:
                value = ages.containing_group(age if value is None else value, label.classes) or value
                value = (
                    "below these groups" if value is None and not isinstance(age, ages.AgeRange) else value
                )
            if name and value is not None:
                value = spellings.setdefault(class_key(value), str(value)) if label.classes else float(value)
                if values.setdefault(name, value) != value:
                    raise InputError(path, f"line {row.line} gives {row.id} a second, different {label.name}")
        if values:
            found[label.name] = ids.map(values).dropna()
            notes += _about(label, values, len(set(filter(None, names))), path)
    if not found:
        raise InputError(path, f"has no labels yet; fill in {listed(label.name for label in labels)}")
    return found, notes


def _about(label: LabelScores, values: dict[str, Any], sample: int, path: object) -> list[str]:
    notes = []
    if label.classes and (new := sorted(set(values.values()) - set(label.classes))):
        if len(new) == len(set(values.values())):
            cause = (
                f"{label.name} holds {listed(new, 5)}, and the model's classes are {listed(label.classes)}"
            )
            raise InputError(path, f"{cause}; use those names")
        notes.append(f"The labels have classes of {label.name} that the model lacks: {listed(new, 5)}.")
    if blank := sample - len(values):
        notes.append(
            f"{blank:,} of the {sample:,} sampled authors have no {label.name}. "
            "The estimates assume that they are like the others."
        )
    return notes
