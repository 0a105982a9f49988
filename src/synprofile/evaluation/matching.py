"""Bringing a truth table's labels and a model's into the same terms, or refusing to compare them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from synprofile.corpus.labels import ages
from synprofile.corpus.labels.kinds import label_names
from synprofile.corpus.labels.values import class_key, class_name
from synprofile.corpus.tables import listed
from synprofile.errors import SynprofileError, log
from synprofile.evaluation.outcomes import Outcome


def matched(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """Copies of the outcomes whose gold labels are spelt as the predicted ones."""
    results = [
        replace(outcome, gold=dict(outcome.gold), predicted=dict(outcome.predicted)) for outcome in outcomes
    ]
    for outcome in results:
        asked = ages.AGE in outcome.gold and ages.AGE_GROUP in outcome.predicted.keys() - outcome.gold.keys()
        if asked and (group := ages.containing_group(outcome.gold[ages.AGE], ["xx-17", *ages.PAN_GROUPS])):
            outcome.gold[ages.AGE_GROUP] = group
    for name in label_names([outcome.predicted for outcome in results]):
        gold = {outcome.gold[name] for outcome in results if name in outcome.gold}
        classes = _classes(results, name)
        # Prediction files don't say whether 1 is a class, so there the truth table decides.
        if gold and not classes and all(isinstance(value, str) and not _is_number(value) for value in gold):
            raise SynprofileError(
                f"{name} is a class such as {min(gold)!r} in the truth table, but is predicted as a number"
            )
        spelling = _spelling(name, gold, classes, complete=any(name in o.estimates for o in results))
        for outcome in results:
            if name in outcome.gold:
                outcome.gold[name] = spelling[outcome.gold[name]]
            if classes and name in outcome.predicted:
                outcome.predicted[name] = class_name(outcome.predicted[name])
    return results


def _classes(outcomes: Sequence[Outcome], name: str) -> list[str]:
    """All that the model could answer, or else that the files did. A number has none."""
    found: dict[str, None] = {}
    for outcome in outcomes:
        estimate = outcome.estimates.get(name)
        if estimate and isinstance(estimate.base_rate, Mapping):
            found |= dict.fromkeys(estimate.base_rate)
        elif isinstance(value := outcome.predicted.get(name), str):
            found[value] = None
    return list(found)


def _spelling(name: str, gold: set, classes: list[str], complete: bool) -> dict:
    """Each gold value as one of the classes, where it means one. `complete` says that those are all."""
    if not classes:
        return {value: value if isinstance(value, float) else _number(name, value) for value in gold}
    if (
        not complete
        and gold
        and all(isinstance(value, float) for value in gold)
        and all(map(_is_number, classes))
    ):
        return {value: class_name(value) for value in gold}
    by_key = {class_key(value): value for value in classes}
    groups = classes if complete else [*classes, *ages.PAN_GROUPS]
    spelling = {}
    for value in gold:
        grouped = name in (ages.AGE, ages.AGE_GROUP) and ages.containing_group(value, groups)
        spelling[value] = by_key.get(class_key(value)) or grouped or class_name(value)
    strange = sorted(set(spelling.values()) - {*groups})
    crossing = [value for value in strange if _crosses(value, groups)] if name == ages.AGE_GROUP else []
    both_genders = {class_key(value) for value in [*strange, *classes]} == {"female", "male"}
    if (
        gold
        and len(strange) == len(set(spelling.values()))
        and not both_genders
        and (complete or classes[1:])
    ):
        raise SynprofileError(
            f"{name} is {listed(strange, 5)} in the truth table, but the predictions have "
            f"{listed(classes, 5)}; rename the classes to match, or pick other labels with --label"
        )
    if crossing:
        raise SynprofileError(
            f"the age group {crossing[0]} crosses the bounds of the predicted ones ({listed(classes)}); "
            "name its column `age` and use --label age:number, to score years instead"
        )
    if strange and complete:
        log.warning("the model has no %s %s, so those authors count as wrong", name, listed(strange, 5))
    return spelling


def _crosses(group: str, groups: list[str]) -> bool:
    own = ages.bounds(group)
    return own is not None and any(
        own[0] <= high and low <= own[1] for low, high in filter(None, map(ages.bounds, groups))
    )


def _is_number(text: str) -> bool:
    return class_key(text).lstrip("-").replace(".", "", 1).isdecimal()


def _number(name: str, text: str) -> float:
    if not _is_number(text):
        raise SynprofileError(f"{name} is {text!r} in the truth table, but is predicted as a number")
    return float(class_key(text))
