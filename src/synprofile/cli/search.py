import sys
from pathlib import Path
from typing import Any

import click

from synprofile.cli import options, syntax_options


@click.command()
@options.inputs("INPUT")
@click.argument("pattern")
@options.together(options.output_format("json", "csv"), syntax_options.reading)
def search(
    paths: tuple[Path, ...],
    more_paths: tuple[Path, ...],
    pattern: str,
    style: str | None,
    lowercase: bool,
    labels: Path | None,
    **settings: Any,
) -> None:
    """Print each match of a construction, in context.

    \b
    A PATTERN is an n-gram's name, or is written in the same way:
      'pos:NOUN[DET,ADJ]'       a noun with a determiner and an adjective
      'VERB[aux:pass]'          a passive
      'ADJ[word=I,lemma=be]'    "I am" with an adjective
      'VERB&lemma=eat[obj]'     a verb with its object
      '*[Tense=Past]'           any word that heads one in the past tense
    """
    from synprofile.analysis.concordance import search_authors
    from synprofile.analysis.patterns import read_pattern
    from synprofile.analysis.writings import read_writings
    from synprofile.cli.shared.results import Batch, log
    from synprofile.cli.shared.writings import reading_of
    from synprofile.reports.matches import write_matches

    inputs = options.required_paths(paths, more_paths)
    wanted, batch, counts = read_pattern(pattern), Batch(), list[int]()
    read_options, parsing = reading_of(**settings)
    results = search_authors(*read_writings(inputs, read_options, labels), wanted, parsing, lowercase)

    def matches() -> Any:
        for found in batch.good(results):
            counts.append(len(found))
            yield from found

    write_matches(matches(), style, sys.stdout)
    sys.stdout.flush()
    log.info(f"matches: {sum(counts):,}; authors with one: {sum(map(bool, counts)):,} of {len(counts):,}")
    batch.exit()
