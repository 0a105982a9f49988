"""Tables for the terminal."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby, islice

from synprofile.corpus.labels.values import TRAITS
from synprofile.dating.model import Dating
from synprofile.dating.rows import supporting
from synprofile.evaluation.summary import sections
from synprofile.learning.predictor import NO_EVIDENCE, Estimate
from synprofile.profiling.model import Profile
from synprofile.profiling.rows import Record

WORST_HEADER = ("document", "words", "true", "estimate", "certainty")
_MEASURED_ROWS = 200


def aligned(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """Lines in columns, as wide as the first rows need, so that a long table can stream."""
    cells = ([printable(cell) for cell in row] for row in rows)
    if first := list(islice(cells, _MEASURED_ROWS)):
        widths = [max(map(len, column)) for column in zip(header, *first, strict=True)]
        for row in chain([header], first, cells):
            yield "  ".join(map(str.ljust, row, widths)).rstrip() + "\n"


def printable(text: str) -> str:
    """An id or n-gram can't move the cursor or start a line."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def number(value: float, label: str = "") -> str:
    if label == "year" or label == "age" and value >= 5 or abs(value) >= 1000:
        return f"{value:.0f}"
    return f"{value:z.2f}" if label in TRAITS or abs(value) >= 0.1 else f"{round(value, 12):z.2g}"


def probability(chance: float) -> str:
    """Rounding never makes it a certainty."""
    return f"{min(chance, 0.99):.2f}"


def estimate_cells(label: str, estimate: Estimate) -> list[str]:
    """An estimate that has evidence, how sure it is, and the base rate."""
    if isinstance(base := estimate.base_rate, dict):
        best = str(estimate.best)
        return [best, f"p = {probability((estimate.probabilities or base)[best])}", f"{base[best]:.0%}"]
    span = "80%: " + " to ".join(number(end, label) for end in estimate.interval or ())
    return [number(float(estimate.best), label), span, base_rate(label, estimate)]


def base_rate(label: str, estimate: Estimate) -> str:
    if isinstance(base := estimate.base_rate, dict):
        return ", ".join(
            f"{name} {base[name]:.0%}" for name in sorted(base, key=lambda name: -base[name])[:4]
        )
    return f"mean {number(base, label)}"


def familiarity(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"


def cause(estimates: Mapping[str, Estimate]) -> str:
    """Why an author or document has no estimate at all; empty if it has one."""
    notes = [estimate.note for estimate in estimates.values()]
    return "" if None in notes else max(map(str, notes), key=lambda note: note != NO_EVIDENCE, default="")


class Lacking:
    """Gathers the labels that had no evidence, so that a table or a page says it once."""

    def __init__(self) -> None:
        self._given: set[str] = set()
        self._lacking: dict[str, dict[str, Estimate]] = {}

    def add(self, estimates: Mapping[str, Estimate], lang: str = "") -> None:
        for label, estimate in estimates.items():
            if estimate.evidence:
                self._given.add(label)
            elif estimate.note == NO_EVIDENCE:
                self._lacking.setdefault(label, {})[lang] = estimate

    def __str__(self) -> str:
        never = [
            label if len(by_language) > 1 else f"{label} ({base_rate(label, *by_language.values())})"
            for label, by_language in self._lacking.items()
            if label not in self._given
        ]
        some = [label for label in self._lacking if label in self._given]
        parts = [", ".join(never)] * bool(never) + [f"{', '.join(some)} in some of the texts"] * bool(some)
        return f"There is {NO_EVIDENCE} for {', nor for '.join(parts)}." if parts else ""

    def lines(self) -> list[str]:
        return [f"{line}\n" for line in textwrap.wrap(printable(str(self)), 110)]


def profile_table(profiles: Iterable[Profile]) -> Iterator[str]:
    lacking = Lacking()

    def rows() -> Iterator[list[str]]:
        for profile in profiles:
            lacking.add(profile.estimates, profile.lang)
            author = [profile.id, profile.lang, str(profile.tweets), familiarity(profile.familiarity)]
            if why := cause(profile.estimates):
                yield [*author, "", "–", "", "", why]
            for label, estimate in profile.estimates.items():
                if estimate.evidence:
                    yield [
                        *author,
                        label,
                        *estimate_cells(label, estimate),
                        "known from training" * bool(profile.known),
                    ]

    header = ["author", "lang", "tweets", "familiarity", "label", "estimate", "certainty", "base rate", ""]
    yield from aligned(header, rows())
    yield from lacking.lines()


def dating_table(datings: Iterable[Dating], labels: Sequence[str], kept: Sequence[str] = ()) -> Iterator[str]:
    lacking = Lacking()

    def row(dating: Dating) -> list[str]:
        lacking.add(dating.estimates)
        cells = [dating.id, *(dating.columns.get(name, "") for name in kept)]
        for label in labels:
            estimate = dating.estimates[label]
            cells += estimate_cells(label, estimate)[:2] if estimate.evidence else ["–", ""]
        why = cause(dating.estimates)
        return [*cells, f"no date: {why}" if why else " ".join(f"“{f.text}”" for f in supporting(dating)[:4])]

    given = [f"{name}_given" if name in labels else name for name in kept]
    header = ["document", *given, *(name for label in labels for name in (label, "certainty")), "n-grams"]
    yield from aligned(header, map(row, datings))
    yield from lacking.lines()


def evaluation_table(summary: Record) -> Iterator[str]:
    unit = "authors" if summary["task"] == "profile" else "documents"
    for lang, section in sections(summary).items():
        name = f"{lang}: " if summary["task"] == "profile" else ""
        yield f"{name}{section['count']} {unit}, {summary['method']}. {section['note']}".rstrip() + "\n"
        yield from aligned(*score_cells(section))
        for label, details in section["labels"].items():
            if summary["task"] == "date" and "interval_coverage" in details:
                yield f"The 80% ranges hold {details['interval_coverage']:.0%} of the true years.\n"
            if summary["task"] == "date" and "classes" in details:
                yield "\n"
                yield from aligned(
                    [label, "precision", "recall", "F1", unit], _class_rows(details["classes"])
                )
        if weak := weak_labels(section):
            yield f"In training, {NO_EVIDENCE} on strangers for: {', '.join(weak)}.\n"
        if section.get("worst"):
            yield "\nThe worst-dated documents:\n"
            yield from aligned(WORST_HEADER, map(worst_cells, section["worst"]))
        yield "\n"


def score_cells(section: Record) -> tuple[list[str], list[list[str]]]:
    """A column for each view. A baseline follows the last of the views that score the same authors."""
    views = list(section["scores"].values())
    measures = list(views[0]["measures"]) if views else []
    columns = [["measure", *measures]]
    for _, group in groupby(views, lambda view: view["count"]):
        same = list(group)
        for view in same:
            figures = map(view["measures"].get, measures)
            cells = [f"{f['value']:.4f} [{f['low']:.3f}, {f['high']:.3f}]" if f else "" for f in figures]
            count = f" ({view['count']:,})" if view["count"] != section["count"] else ""
            columns.append([f"{view['title']}{count} [95%]", *cells])
        figures = map(same[0]["measures"].get, measures)
        columns.append(["baseline", *(f"{f['baseline']:.4f}" if f else "" for f in figures)])
    header, *rows = map(list, zip(*columns, strict=True))
    return header, rows


def weak_labels(section: Record) -> list[str]:
    return [label for label, details in section["labels"].items() if details.get("evidence") is False]


def worst_cells(row: Record) -> list[str]:
    if "interval" in row:
        dates = [number(year, "year") for year in (row["true"], row["estimate"], *row["interval"])]
        return [row["id"], f"{row['words']:,}", *dates[:2], "80%: {} to {}".format(*dates[2:])]
    return [
        row["id"],
        f"{row['words']:,}",
        row["true"],
        row["estimate"],
        f"p = {probability(row['probability'])}",
    ]


def _class_rows(classes: Record) -> Iterator[list[str]]:
    for name, row in classes.items():
        yield [name, *(f"{row[key]:.3f}" for key in ("precision", "recall", "f1")), str(row["support"])]
