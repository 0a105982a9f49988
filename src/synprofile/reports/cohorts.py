"""A cohort's results as records, as cells, and as tables for the terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from math import isfinite, isnan

from synprofile.analysis.cohorts.cohort import CANT_TELL, NO_BASIS, Cohort, Group, Row
from synprofile.analysis.cohorts.labelling import Forecast
from synprofile.profiling.rows import Record, rounded
from synprofile.reports.tables import aligned, number, printable

COLUMNS = ["group", "label", "class", "n", "estimate", "low", "high", "method"]
SHOWN_ERRORS = 10


def group_name(row: Row) -> str:
    return row.group if row.other is None else f"{row.group} - {row.other}"


def record(row: Row) -> Record:
    figures = [rounded(value) if isfinite(value) else None for value in row.interval]
    return dict(
        zip(COLUMNS, [group_name(row), row.label, row.name, row.n, *figures, row.method], strict=True)
    )


def records(cohort: Cohort) -> list[Record]:
    return list(map(record, cohort.estimates + cohort.differences))


def document(cohort: Cohort) -> Record:
    """All that is known, for JSON."""
    return {
        "estimates": [
            record(row)
            | {"labels": row.labels, "model_worth": None if row.worth is None else round(row.worth)}
            for row in cohort.estimates
        ],
        "differences": [record(row) | {"group": row.group, "minus": row.other} for row in cohort.differences],
        "groups": [rounded(asdict(group)) for group in cohort.groups],
        "errors": cohort.profiles.errors,
        "notes": cohort.notes,
    }


def figure_cells(row: Row) -> tuple[str, str]:
    """The estimate and its interval. A difference of shares is in points."""

    def shown(value: float) -> str:
        if row.name is not None:
            return f"{value:z.0%}" if row.other is None else f"{100 * value:+.0f}"
        text = f"{value:z.1f}" if row.interval.high - row.interval.low >= 1 else number(value, row.label)
        return text if row.other is None or text.startswith("-") else f"+{text}"

    estimate, low, high = row.interval
    points = " points" if row.name is not None and row.other is not None else ""
    return (
        CANT_TELL if isnan(estimate) else shown(estimate) + points,
        "" if not isfinite(low) or row.cause == NO_BASIS else f"{shown(low)} to {shown(high)}",
    )


def method_cell(row: Row) -> str:
    if row.other is not None:
        return "" if row.method == CANT_TELL else "they differ" if differ(row) else "no clear difference"
    if row.labels:
        return f"{row.method}: {row.labels:,} labels, and the model was worth {row.worth:,.0f} more"
    return row.cause or row.method


def differ(row: Row) -> bool:
    return row.interval.low > 0 or row.interval.high < 0


def lacking(group: Group) -> list[str]:
    """Who is missing from a group's estimates. Labels that lack the same authors are named together."""
    labels: dict[tuple[str, int], list[str]] = {}
    for label, causes in group.without_estimate.items():
        for cause in causes.items():
            labels.setdefault(cause, []).append(label)
    found = [f"{count:,} without {', '.join(names)} ({cause})" for (cause, count), names in labels.items()]
    return [f"{group.without_profile:,} without a profile"] * bool(group.without_profile) + found


def summary(cohort: Cohort) -> Iterator[str]:
    """Sentences on who was counted and what was assumed."""
    for group in cohort.groups:
        yield printable("; ".join([f"{group.name}: {group.authors:,} authors", *lacking(group)]) + ".")
    errors = cohort.profiles.errors
    yield from (printable(f"no profile: {error}") for error in errors[:SHOWN_ERRORS])
    if more := len(errors[SHOWN_ERRORS:]):
        yield f"no profile: {more:,} more, which --format json lists"
    yield from map(printable, cohort.notes)


def shown_rows(cohort: Cohort) -> tuple[list[Row], list[Row]]:
    """The estimates and differences for a reader.

    A label without usable estimates in any group is left to the summary. Of two classes, the first gives
    the differences.
    """
    told = {row.label for row in cohort.estimates if row.cause != NO_BASIS}
    classes = {
        label: list(dict.fromkeys(r.name for r in cohort.estimates if r.label == label)) for label in told
    }
    return [row for row in cohort.estimates if row.label in told], [
        row for row in cohort.differences if row.label in told and classes[row.label][1:] != [row.name]
    ]


def cohort_table(cohort: Cohort) -> Iterator[str]:
    for first, rows in zip(("group", "difference"), shown_rows(cohort), strict=True):
        cells = [
            [
                group_name(row),
                row.label,
                row.name or "mean",
                f"{row.n:,}",
                *figure_cells(row),
                method_cell(row),
            ]
            for row in rows
        ]
        if cells:
            last = "method" if first == "group" else ""
            yield from aligned([first, "label", "class", "n", "estimate", "95% interval", last], cells)
            yield "\n"
    yield from (f"{line}\n" for line in summary(cohort))


def forecast_table(forecasts: Sequence[Forecast]) -> Iterator[str]:
    def half(forecast: Forecast, width: float) -> str:
        return f"±{number(width)}" if forecast.numeric else f"±{100 * width:.0f} points"

    yield "Once the table is filled in, the 95% intervals should be about:\n"
    yield from aligned(
        ["group", "label", "labels", "with the model", "from the labels alone"],
        ([f.group, f.label, str(f.labels), half(f, f.with_model), half(f, f.alone)] for f in forecasts),
    )
