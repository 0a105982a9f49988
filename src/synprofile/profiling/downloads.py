"""Fetching Stanza's published models before the workers need them."""

from collections.abc import Iterable, Iterator

from synprofile.corpus.author import Author
from synprofile.errors import Failure, SynprofileError
from synprofile.parsing import prepare
from synprofile.profiling.posts import Posts


def with_downloads(
    authors: Iterable[Author | Failure], parser: str | None, lang: str | None
) -> Iterator[Author | Failure]:
    """The authors, with any of Stanza's models that they need downloaded here, and not by each worker."""
    tried = set()
    for author in authors:
        if parser == "stanza" and isinstance(author, Author) and author.conllu is None:
            try:
                found = Posts.of(author, lang).lang
            except SynprofileError:
                found = None  # The worker will report it.
            if found and found not in tried:
                tried.add(found)
                prepare(parser, found)
        yield author
