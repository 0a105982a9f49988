"""From the options of `compare`, `search` and `ngrams` to how the input is read and parsed."""

from typing import Any

from synprofile.analysis.writings import Parsing
from synprofile.corpus.options import ReadOptions
from synprofile.parallel.batches import Resources


def reading_of(
    text_column: str | None, author_column: str | None, lang: str | None, parser: str | None, **resources: Any
) -> tuple[ReadOptions, Parsing]:
    return ReadOptions(text_column, author_column), Parsing(lang, parser, Resources(**resources))
