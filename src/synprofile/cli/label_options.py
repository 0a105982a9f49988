"""The options of the commands that read labelled authors."""

import click

from synprofile.cli.options import PATH, together

labels = together(
    click.option(
        "--label",
        "labels",
        multiple=True,
        metavar="NAME[:class|number]",
        help="A column of the truth table or of the posts; repeat for more.  [default: the truth table's]",
    ),
    click.option("--truth", type=PATH, metavar="FILE", help="The truth table, if it isn't with the posts."),
    click.option(
        "--person-column", metavar="NAME", help="The column of the posts that says who runs an account."
    ),
    click.option(
        "--join/--no-join",
        default=True,
        help="Take files whose text shows one writer as one person.  [default: join]",
    ),
)
