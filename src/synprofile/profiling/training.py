"""From labelled authors to a dataset, and to who wrote which file."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from synprofile.corpus.author import Author
from synprofile.corpus.labels.kinds import labels_of
from synprofile.errors import Failure, SynprofileError, UnsupportedLanguage, log
from synprofile.learning.dataset import Example
from synprofile.learning.recipe import PRIVATE_PEOPLE, Recipe
from synprofile.parallel.batches import Resources
from synprofile.profiling.downloads import with_downloads
from synprofile.profiling.extraction import Extraction, Item, extract
from synprofile.profiling.persons import People, find_people
from synprofile.profiling.posts import Posts
from synprofile.profiling.prediction import characters
from synprofile.profiling.reading import NO_PARSER, Reader
from synprofile.profiling.recognition import IDENTITY, IDENTITY_FAMILY

_STRAY_SHARE = 0.05
"""Up to this share of a collected corpus may be in languages without a parser, and is then left out."""


def extract_authors(
    authors: Sequence[Author], recipe: Recipe, parser: str, resources: Resources, lang: str | None, join: bool
) -> tuple[Extraction, People]:
    """The authors' features, and their writers. With `join`, files may be joined by their text."""
    for label in labels_of([author.labels for author in authors]):
        log.info("%s", label)
    if recipe.private:
        _check_private([(author.labels, author.person or author.id) for author in authors])
    items = [Item(a.id, a.source, a, characters(a), (a.corpus, a.lang, *sorted(a.labels))) for a in authors]
    reader = Reader(
        recipe, parser, bool(resources.cache), {IDENTITY: IDENTITY_FAMILY} if recipe.recognise else {}
    )

    def downloading(ordered: Iterable[Item]) -> Iterator[Item]:
        """A language that Stanza lacks is no failure here: it is trained without a parser."""
        ordered = list(ordered)
        ready = with_downloads((item.content for item in ordered), parser, lang)
        for item, found in zip(ordered, ready, strict=True):
            if isinstance(found, Failure) and not issubclass(found.kind, UnsupportedLanguage):
                raise SynprofileError(str(found))
            yield item

    halves = join and any(author.person is None for author in authors)
    found = extract(items, partial(_read, recipe, lang), reader, resources, "author", halves, downloading)
    found = _without_strays(found, recipe)
    people = find_people(found.dataset.examples, found.halves)
    log.info("%s", people.summary())
    if recipe.private:
        writers = zip(found.dataset.examples, people.numbers.tolist(), strict=True)
        _check_private([(example.labels, person, example.lang) for example, person in writers])
    return replace(found, halves=None), people


def example_of(author: Author, lang: str) -> Example:
    return Example(author.id, lang, author.labels, Path(author.corpus).name, author.person)


def _read(recipe: Recipe, lang: str | None, author: Author) -> tuple[Example, Posts]:
    posts = Posts.of(author, lang, recipe.needs_morphology)
    return example_of(author, posts.lang), posts.without_repeats() if recipe.repeats_once else posts


def _without_strays(found: Extraction, recipe: Recipe) -> Extraction:
    """Leave out the few authors in languages without a parser, and say what the many are trained on."""
    if not recipe.needs_parser:
        return found
    sizes = Counter(example.lang for example in found.dataset.examples)
    unparsed = [lang for lang, name in found.parser_names.items() if name == NO_PARSER]
    strays = [lang for lang in unparsed if sizes[lang] <= _STRAY_SHARE * sizes.total()]
    usable = [name for name, family in recipe.features.items() if not family.needs_parser]
    for lang in unparsed:
        if lang in strays:
            log.warning("left out of training: %d authors in %r, which has no parser", sizes[lang], lang)
        elif not usable:
            raise SynprofileError(
                f"no parser for {lang!r}, and every family of the recipe needs one; use --parser"
            )
        else:
            log.warning(
                "no parser for %r, so its model has no syntax, only %s; --parser stanza or CoNLL-U adds it",
                lang,
                ", ".join(usable),
            )
    if not strays:
        return found
    kept = np.array([example.lang not in strays for example in found.dataset.examples])
    names = {lang: name for lang, name in found.parser_names.items() if lang not in strays}
    halves = found.halves and found.halves.select(np.repeat(kept, 2))
    return Extraction(found.dataset.select(kept), names, found.texts, halves)


def _check_private(rows: list[tuple]) -> None:
    """Each row is an author's labels, their person and, once it is known, their language."""
    users = {
        (name, value if isinstance(value, str) else None, *lang, person)
        for labels, person, *lang in rows
        for name, value in labels.items()
    }
    for (name, value, *lang), people in Counter(user[:-1] for user in users).items():
        if people < PRIVATE_PEOPLE:
            raise SynprofileError(
                f"only {people} people have {name}{f' = {value}' if value else ''}"
                f"{f' in {lang[0]!r}' if lang else ''}, and a private model needs {PRIVATE_PEOPLE}; "
                "merge rare classes, or leave those cells empty"
            )
