from typing import Any

import click

from synprofile.cli import options


@click.command()
@options.together(options.inputs("INPUT"), options.lang, options.columns, options.parser, options.resources)
def parse(**settings: Any) -> None:
    """Print dependency trees as CoNLL-U. CoNLL-U input keeps its tokens."""
    from synprofile.cli.shared.listing import print_listing
    from synprofile.reports.listings import conllu

    print_listing(conllu, "", reparse=True, **settings)
