"""`compare` and `search` for Python, with their results as data frames."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from synprofile.analysis.comparison import DEFAULT_SIZES, DEFAULT_TYPES, compare_groups
from synprofile.analysis.concordance import Match, search_authors
from synprofile.analysis.grouping import Unit
from synprofile.analysis.ngram_types import Sizes, families_of
from synprofile.analysis.patterns import read_pattern
from synprofile.analysis.variables import read_variable
from synprofile.analysis.writings import Parsing, read_writings
from synprofile.corpus.options import DEFAULTS, ReadOptions
from synprofile.errors import Failure, log
from synprofile.output import check_writable, write_text
from synprofile.parallel.batches import Resources
from synprofile.reports.comparison_page import comparison_page


def compare(
    source: Any,
    by: str,
    *,
    types: str | Iterable[str] = DEFAULT_TYPES,
    sizes: Sizes = DEFAULT_SIZES,
    lowercase: bool = False,
    min_authors: int | None = None,
    unit: Unit = "author",
    report: str | PathLike[str] | None = None,
    labels: Any = None,
    truth: Any = None,
    options: ReadOptions = DEFAULTS,
    lang: str | None = None,
    parser: str | PathLike[str] | None = None,
    jobs: int | None = None,
    cache: bool = False,
) -> pd.DataFrame:
    """Which n-grams differ between groups of authors, or change with a number.

    Parameters
    ----------
    source : a path, several `Path`s, a DataFrame of posts, `Author`s or `Document`s
    by : a label, a column of the posts, or "file" or "folder". End it in ":class" to take numbers as groups.
    types, sizes, lowercase : the n-grams to test. `sizes` is one size, or the smallest and the largest.
    min_authors : test only the n-grams that so many authors used; by default 10, or fewer in a small corpus.
    unit : "document" takes each post or document as independent, for when there are too few authors.
    report : where to write an HTML report.
    labels, truth : the label table of a folder of documents, or the truth table of authors.

    Returns
    -------
    A row for each n-gram, with the columns of `synprofile compare --format csv`. The findings come first:
    they have `q` under 0.05 and an empty `folded_under`. `effect` is log2 of a ratio of rates,
    and `low` and `high` bound its 95% interval. `attrs["failures"]` lists the files that could not be read.

    References
    ----------
    The test is described in `synprofile.analysis.keyness`, and the folding in `synprofile.analysis.folding`.
    """
    families = families_of(types, sizes, lowercase)
    if report is not None:
        check_writable(Path(report))
    parsing = Parsing(lang, parser, Resources(jobs=jobs, cache=cache))
    variable = read_variable(source, by, options, labels, truth)
    comparison = compare_groups(variable, families, parsing, unit, min_authors)
    if report is not None:
        write_text(Path(report), comparison_page(comparison))
    return _with_failures(pd.DataFrame(comparison.columns), comparison.sample.failures)


def search(
    source: Any,
    pattern: str,
    *,
    lowercase: bool = False,
    labels: Any = None,
    options: ReadOptions = DEFAULTS,
    lang: str | None = None,
    parser: str | PathLike[str] | None = None,
    jobs: int | None = None,
    cache: bool = False,
) -> pd.DataFrame:
    """A row for each match of a pattern, such as `pos:NOUN[DET,ADJ]` or `VERB[aux:pass]`.

    The columns are `author`, `post`, the matched `words`, and the sentence cut into `left`, `match` and
    `right`. `source` and the other parameters are as in `compare`.
    """
    wanted = read_pattern(pattern)
    parsing = Parsing(lang, parser, Resources(jobs=jobs, cache=cache))
    results = list(search_authors(*read_writings(source, options, labels), wanted, parsing, lowercase))
    matches = [match for result in results if not isinstance(result, Failure) for match in result]
    failures = [result for result in results if isinstance(result, Failure)]
    return _with_failures(pd.DataFrame(matches, columns=Match._fields), failures)


def _with_failures(frame: pd.DataFrame, failures: list[Failure]) -> pd.DataFrame:
    for failure in failures:
        log.warning("left out %s", failure)
    frame.attrs["failures"] = list(map(str, failures))
    return frame
