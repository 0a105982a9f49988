"""Authors' n-grams as CSV: a row for each author and n-gram, or a matrix."""

import io
from collections.abc import Iterable
from typing import TYPE_CHECKING, TextIO

import numpy as np

from synprofile.corpus.author import Author
from synprofile.errors import SynprofileError
from synprofile.features.family import Ngrams
from synprofile.features.passage import Passage
from synprofile.reports.spreadsheets import write_counts, write_rows

if TYPE_CHECKING:
    from synprofile.analysis.matrix import NgramMatrix

NGRAM_HEADER = "author,type,size,ngram,count\n"
MAX_CELLS = 1_000_000_000
"""A matrix of this many is a file of 2 GB, and takes 8 GB in R or pandas."""


def ngram_csv(families: Iterable[Ngrams], author: Author, passage: Passage) -> str:
    """One author's rows."""
    text = io.StringIO()
    for family in families:
        for found in family.listing(passage):
            same = author.id, found.run.type, found.run.size
            write_counts(same, found.ngrams, found.counts.tolist(), text)
    return text.getvalue()


def write_long(matrix: "NgramMatrix", file: TextIO) -> None:
    file.write(NGRAM_HEADER)
    counts, starts = matrix.counts, np.cumsum([0, *(len(ngrams) for _, _, ngrams in matrix.blocks)])
    for row, author in enumerate(matrix.authors):
        span = slice(*counts.indptr[row : row + 2])
        columns, values = counts.indices[span], counts.data[span]
        cuts = np.searchsorted(columns, starts).tolist()
        for (name, size, ngrams), start, first, end in zip(
            matrix.blocks, starts, cuts, cuts[1:], strict=False
        ):
            used = [ngrams[column] for column in (columns[first:end] - start).tolist()]
            write_counts((author, name, size), used, values[first:end].tolist(), file)


def write_matrix(matrix: "NgramMatrix", file: TextIO) -> None:
    """A row for each author: the id, the totals, and a count for each `type:ngram`."""
    counts = matrix.counts
    height, width = counts.shape
    if height * width > MAX_CELLS:
        raise SynprofileError(
            f"{height:,} authors by {width:,} n-grams are too many for a matrix; raise --min-authors, "
            "ask for fewer --types, or use --format csv, which leaves out the zeros"
        )
    names = (f"{name}:{ngram}" for name, _, ngrams in matrix.blocks for ngram in ngrams)
    write_rows([["author", *(f"total_{name}" for name in matrix.totals), *names]], file)
    for row, author in enumerate(matrix.authors):
        start = io.StringIO()
        write_rows([[author, *(int(totals[row]) for totals in matrix.totals.values())]], start)
        span = slice(*counts.indptr[row : row + 2])
        # Most cells are zeros, so they are written a run at a time.
        *gaps, rest = (np.diff(counts.indices[span], prepend=-1, append=width) - 1).tolist()
        cells = [f"{',0' * gap},{count}" for gap, count in zip(gaps, counts.data[span].tolist(), strict=True)]
        file.write("".join([start.getvalue()[:-1], *cells, ",0" * rest, "\n"]))
