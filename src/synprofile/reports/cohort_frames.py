"""`cohort` for Python, with its results as a data frame. The command takes the same steps."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from synprofile.analysis.cohorts.cohort import Cohort
from synprofile.analysis.cohorts.labelling import STRATUM, Forecast, draw_sample, forecasts
from synprofile.analysis.cohorts.profiles import read_profiles
from synprofile.corpus.files import File, path_of, require
from synprofile.corpus.options import DEFAULTS, ReadOptions
from synprofile.errors import SynprofileError, log
from synprofile.output import check_writable, write_text
from synprofile.profiling.profiler import Profiler
from synprofile.profiling.rows import Record
from synprofile.reports import cohorts


def cohort(
    source: Any,
    by: str | None = None,
    *,
    labelled: Any = None,
    model: File | Profiler | None = None,
    labels: str | Sequence[str] = (),
    sample: int | None = None,
    seed: int = 0,
    report: File | None = None,
    figure: File | None = None,
    lang: str | None = None,
    options: ReadOptions = DEFAULTS,
) -> pd.DataFrame:
    """What each group of authors is made of, and how the groups differ, with 95% intervals.

    Parameters
    ----------
    source : posts as `profile` takes them, or the DataFrame or CSV that it gave
    by : the column that names each author's group. Without it, all authors are one group.
    labelled : a file or DataFrame with `id` and the true labels of a random sample
    model : the model that makes or made the profiles, as a file or a `Profiler`; by default the bundled ones
    labels : the labels to estimate; by default all
    sample, seed : draw this many authors to label, and estimate nothing
    report, figure : where to write an HTML page and an SVG figure

    Returns
    -------
    The columns `group`, `label`, `class`, `n`, `estimate`, `low`, `high` and `method`: a row for each class's
    share and each number's mean, and then for the differences, whose group reads `a - b`. `attrs` holds what
    `--format json` prints, such as `groups`, with the counts of authors who lack a profile, and `notes`.

    With `sample`, it is the table to fill in, and `attrs["forecast"]` has the half-widths to expect.

    References
    ----------
    The methods are in `synprofile.analysis.cohorts.adjustment` and `.prediction_powered`.
    """
    profiler = model if isinstance(model, Profiler) else Profiler.load(model)
    page, drawing = (None if file is None else path_of(file) for file in (report, figure))
    names = [labels] if isinstance(labels, str) else labels
    found = study(source, profiler, by, labelled, names, sample, page, drawing, lang, options)
    if sample is not None:
        sheet, expected = sample_sheet(found, sample, seed)
        table = pd.DataFrame(sheet)
        table.attrs["forecast"] = list(map(asdict, expected))
        return table
    write_files(found, page, drawing, own=profiler.model is not None)
    for note in found.notes:
        log.warning(note)
    table = pd.DataFrame(cohorts.records(found), columns=cohorts.COLUMNS)
    table = table.astype(dict.fromkeys(["estimate", "low", "high"], float))
    table.attrs = cohorts.document(found)
    return table


def study(
    source: Any,
    profiler: Profiler,
    by: str | None,
    labelled: Any,
    labels: Sequence[str],
    sample: int | None,
    report: Path | None,
    figure: Path | None,
    lang: str | None,
    options: ReadOptions,
) -> Cohort:
    """What can be refused is refused before any posts are profiled."""
    if sample is not None and any(given is not None for given in (labelled, report, figure)):
        raise SynprofileError(
            "--sample only draws whom to label; leave out --labelled, --report and --figure"
        )
    for path, suffixes in ((report, (".html", ".htm")), (figure, (".svg",))):
        if path:
            if path.suffix.lower() not in suffixes:
                raise SynprofileError(f"{path}: the name must end in {suffixes[0]}")
            check_writable(path)
    if isinstance(labelled, str | Path):
        require(path_of(labelled))
    return Cohort.of(read_profiles(source, profiler, by, lang, options), profiler, labelled, labels)


def sample_sheet(found: Cohort, size: int, seed: int) -> tuple[list[Record], list[Forecast]]:
    """The table to fill in. It doesn't show the model's estimates, which would sway whoever labels."""
    profiles, rows = found.profiles, draw_sample(found.profiles, size, seed)
    blanks = {label.name: None for label in found.labels if not label.derived or len(found.labels) == 1}
    sheet = [
        {"id": id, **({STRATUM: group} if profiles.by else {}), **blanks}
        for id, group in zip(profiles.table["id"][rows], profiles.groups[rows], strict=True)
    ]
    return sheet, forecasts(profiles, [label for label in found.labels if label.name in blanks], rows)


def write_files(found: Cohort, report: Path | None, figure: Path | None, own: bool) -> None:
    from synprofile.reports.cohort_page import cohort_figure, cohort_page

    if report:
        write_text(report, cohort_page(found, own))
    if figure:
        write_text(figure, cohort_figure(found))
