"""Fetching Stanza's published models before the workers need them."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from functools import cache

from synprofile.corpus.author import Author
from synprofile.errors import Failure, ModelError, SynprofileError
from synprofile.parsing import prepare
from synprofile.profiling.posts import Posts


def with_downloads(
    authors: Iterable[Author | Failure],
    parser: str | None,
    lang: str | None,
    languages: Container[str] | None = None,
    *,
    reparse: bool = False,
) -> Iterator[Author | Failure]:
    """The authors, with any of Stanza's models that they need downloaded here, and not by each worker.

    An author whose models can't be had becomes a Failure. Nothing is downloaded for a language outside
    `languages`, nor for an author who came parsed, unless they are to be parsed again.
    """
    obstacle = cache(_obstacle)
    for author in authors:
        if parser == "stanza" and isinstance(author, Author) and (reparse or author.conllu is None):
            found = lang or _language(author)
            if found and (languages is None or found in languages) and (error := obstacle(found)):
                source = author.source if author.id in author.source else f"{author.source} ({author.id})"
                author = Failure(source.lstrip(), str(error), type(error))
        yield author


def _language(author: Author) -> str | None:
    try:
        return Posts.of(replace(author, conllu=None), None).lang
    except SynprofileError:
        return None  # The worker will report it.


def _obstacle(lang: str) -> SynprofileError | None:
    """Download the language's models if they aren't here, or say why that can't be done."""
    try:
        prepare("stanza", lang)
    except ModelError:
        raise
    except SynprofileError as error:
        return error
    return None
