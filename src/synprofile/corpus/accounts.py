"""Splitting a file's posts by account."""

from collections.abc import Iterable, Iterator

from synprofile.corpus.author import Author
from synprofile.corpus.files import InputError
from synprofile.corpus.names import fold
from synprofile.corpus.posts import OWN, Post, build_author, clean
from synprofile.errors import Failure


def split_by_author(
    posts: Iterable[Post], source: object, default_id: str, keep: tuple[str, ...] = ()
) -> Iterator[Author | Failure]:
    """Authors in order of appearance. A file that names none is one author, `default_id`."""
    groups: dict[str, list[Post]] = {}
    for post in posts:
        groups.setdefault(fold(post.author), []).append(post)
    nameless = groups.pop("", [])
    if not groups:
        yield build_author(default_id, nameless, source, keep)
        return
    if orphans := sum(post.kind == OWN and bool(post.text.strip()) for post in nameless):
        yield Failure(str(source), f"left out {orphans} of its posts, which name no author while others do")
    for group in groups.values():
        try:
            yield build_author(clean(group[0].author), group, source, keep)
        except InputError as error:
            yield error.failure
