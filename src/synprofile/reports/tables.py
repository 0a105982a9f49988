"""Tables for the terminal."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from synprofile.corpus.labels.values import TRAITS
from synprofile.dating.model import Dating
from synprofile.dating.rows import supporting
from synprofile.evaluation.summary import sections
from synprofile.learning.predictor import NO_EVIDENCE, Estimate
from synprofile.profiling.model import Profile
from synprofile.profiling.rows import Record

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
    if label == "year" or abs(value) >= 1000:
        return f"{value:.0f}"
    return f"{value:z.2f}" if label in TRAITS or abs(value) >= 0.1 else f"{round(value, 12):z.2g}"


def probability(chance: float) -> str:
    """Rounding never makes it a certainty."""
    return f"{min(chance, 0.99):.2f}"


def estimate_cells(label: str, estimate: Estimate) -> list[str]:
    """The estimate, how sure it is, and the base rate."""
    base = estimate.base_rate
    if isinstance(base, dict):
        chance = (estimate.probabilities or {}).get(str(estimate.best))
        if chance is not None:
            return [str(estimate.best), f"p = {probability(chance)}", f"{base[str(estimate.best)]:.0%}"]
        largest = sorted(base, key=lambda name: -base[name])[:4]
        return [str(estimate.note), "", ", ".join(f"{name} {base[name]:.0%}" for name in largest)]
    span = "80%: " + " to ".join(number(end, label) for end in estimate.interval or ())
    if estimate.evidence:
        return [number(float(estimate.best), label), span, f"mean {number(base, label)}"]
    return [str(estimate.note), "", f"mean {number(base, label)} ({span})"]


def profile_table(profiles: Iterable[Profile]) -> Iterator[str]:
    rows = (
        [profile.id, profile.lang, str(profile.tweets), label, *estimate_cells(label, estimate)]
        + ["known from training" if profile.known else ""]
        for profile in profiles
        for label, estimate in profile.estimates.items()
    )
    return aligned(["author", "lang", "tweets", "label", "estimate", "certainty", "base rate", ""], rows)


def dating_table(datings: Iterable[Dating], labels: Sequence[str]) -> Iterator[str]:
    header = ["document", *(name for label in labels for name in (label, "certainty")), "n-grams"]
    rows = (
        [dating.id]
        + [cell for label in labels for cell in estimate_cells(label, dating.estimates[label])[:2]]
        + [" ".join(f"“{feature.text}”" for feature in supporting(dating)[:4])]
        for dating in datings
    )
    return aligned(header, rows)


def evaluation_table(summary: Record) -> Iterator[str]:
    """For each language, a column a view."""
    unit = "authors" if summary["task"] == "profile" else "documents"
    for lang, section in sections(summary).items():
        name = f"{lang}: " if summary["task"] == "profile" else ""
        yield f"{name}{section['count']} {unit}, {summary['method']}. {section['note']}".rstrip() + "\n"
        views = list(section["scores"].values())
        header = ["measure", *(cell for view in views for cell in (f"{view['title']} [95%]", "baseline"))]
        rows = (
            [measure, *(cell for view in views for cell in _figure_cells(view["measures"].get(measure)))]
            for measure in (views[0]["measures"] if views else ())
        )
        yield from aligned(header, rows)
        for label, details in section["labels"].items():
            if summary["task"] == "date" and "classes" in details:
                yield "\n"
                yield from aligned(
                    [label, "precision", "recall", "F1", unit], _class_rows(details["classes"])
                )
        if weak := [
            label for label, details in section["labels"].items() if details.get("evidence") is False
        ]:
            yield f"In training, {NO_EVIDENCE} on strangers for: {', '.join(weak)}.\n"
        yield "\n"


def _figure_cells(figure: Record | None) -> list[str]:
    if figure is None:
        return ["", ""]
    return [f"{figure['value']:.4f} [{figure['low']:.3f}, {figure['high']:.3f}]", f"{figure['baseline']:.4f}"]


def _class_rows(classes: Record) -> Iterator[list[str]]:
    for name, row in classes.items():
        yield [name, *(f"{row[key]:.3f}" for key in ("precision", "recall", "f1")), str(row["support"])]
