"""Results as plain records, the same in JSON, CSV and pandas."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

from synprofile.errors import Failure, SynprofileError
from synprofile.learning.predictor import Estimate
from synprofile.profiling.model import Profile

if TYPE_CHECKING:
    import pandas as pd

Record = dict[str, Any]
Result = TypeVar("Result")


def rounded(value: Any) -> Any:
    """To what the estimates can support: four decimals, and more for numbers that would vanish at that."""
    if isinstance(value, float):
        return round(value, 4) if abs(value) >= 0.01 else float(f"{round(value, 12):z.3g}")
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [rounded(item) for item in value]
    return value


def estimate_record(estimate: Estimate) -> Record:
    record: Record = (
        {"estimate": estimate.best} if estimate.evidence else {"estimate": None, "note": estimate.note}
    )
    if estimate.probabilities:
        record["probabilities"] = estimate.probabilities
    if estimate.interval:
        record["interval"] = estimate.interval
    return rounded(record | {"base_rate": estimate.base_rate})


def estimate_columns(label: str, estimate: Estimate) -> Record:
    row: Record = {label: estimate.best if estimate.evidence else None}
    base = estimate.base_rate
    if isinstance(base, dict):
        row[f"{label}_probability"] = (estimate.probabilities or {}).get(str(estimate.best))
        row |= {f"{label}_probability_{name}": (estimate.probabilities or {}).get(name) for name in base}
        row[f"{label}_base_rate"] = ", ".join(f"{name}: {rate:.2f}" for name, rate in base.items())
    elif estimate.interval:
        row |= {f"{label}_low": estimate.interval[0], f"{label}_high": estimate.interval[1]}
        row[f"{label}_base_rate"] = base
    return rounded(row | {f"{label}_note": estimate.note})


def profile_record(profile: Profile) -> Record:
    return {
        "id": profile.id,
        "lang": profile.lang,
        "tweets": profile.tweets,
        "words": profile.words,
        "repeats": profile.repeats,
        "left_out": profile.left_out,
        "columns": profile.columns,
        "familiarity": rounded(profile.familiarity),
        "nearest_corpus": profile.nearest_corpus,
        "known_from_training": rounded(profile.known),
        "labels": {label: estimate_record(estimate) for label, estimate in profile.estimates.items()},
    }


def profile_row(profile: Profile) -> Record:
    row: Record = {
        "id": profile.id,
        "lang": profile.lang,
        "n_tweets": profile.tweets,
        "n_words": profile.words,
    }
    for label, estimate in profile.estimates.items():
        row |= estimate_columns(label, estimate)
    row["known_from_training"] = rounded(profile.known)
    row |= {"familiarity": rounded(profile.familiarity), "nearest_corpus": profile.nearest_corpus}
    # A kept column never takes the place of an estimate.
    return row | {
        f"{name}_given" if name in (*row, "error") else name: v for name, v in profile.columns.items()
    }


def frame(results: Iterable[Result | Failure], row: Callable[[Result], Record]) -> "pd.DataFrame":
    import pandas as pd

    results = list(results)
    failures = [result for result in results if isinstance(result, Failure)]
    if len(failures) == len(results):
        raise SynprofileError(str(failures[0]) if failures else "there is nothing to read")
    rows = [r.columns | {"id": r.id, "error": str(r)} if isinstance(r, Failure) else row(r) for r in results]
    first = next(row for row, result in zip(rows, results, strict=True) if not isinstance(result, Failure))
    table = pd.DataFrame(rows)
    return table.reindex(
        columns=[*(first | dict.fromkeys(table.columns.drop("error", errors="ignore"))), "error"]
    )
