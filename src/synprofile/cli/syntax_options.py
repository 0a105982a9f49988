"""The options that `compare`, `search` and `ngrams` share."""

import re

import click

from synprofile.cli import options


def _types(_context: object, _option: object, given: tuple[str, ...]) -> list[str]:
    return [name for names in given for name in names.replace(",", " ").split()]


def _sizes(_context: object, _option: object, given: str | None) -> list[int]:
    if given is not None and not re.fullmatch(r"\d{1,3}((-|–|\.\.|[:, ] ?)\d{1,3})*", given):
        raise click.BadParameter(f"{given!r} is not a size such as 3, or a range such as 2-4")
    return list(map(int, re.findall(r"\d+", given or "")))


def ngram_choice(types: str, sizes: str) -> options.Decorator:
    return options.together(
        click.option(
            "--types",
            metavar="TYPE,...",
            multiple=True,
            callback=_types,
            help="Subtrees of word, lemma, pos, rel, deprel or feats, or of two, as in pos/word; "
            f"or adjacent words or tags.  [default: {types}]",
        ),
        click.option("--sizes", metavar="N|N-M", callback=_sizes, help=f"In words.  [default: {sizes}]"),
    )


def min_authors(default: str) -> options.Decorator:
    return click.option(
        "--min-authors",
        type=click.IntRange(min=1),
        metavar="N",
        help=f"Keep the n-grams that so many authors used.  [default: {default}]",
    )


reading = options.together(
    click.option("--lowercase", is_flag=True, help="Ignore the case of words and lemmas."),
    click.option("--labels", type=options.PATH, metavar="FILE", help="The label table of dated documents."),
    options.lang,
    options.columns,
    options.parser,
    options.resources,
)
