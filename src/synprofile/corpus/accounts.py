"""Gathering each account's posts from all files, and choosing the name that it is shown by."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from operator import attrgetter
from pathlib import Path

from synprofile.corpus.author import Author
from synprofile.corpus.files import InputError, name_of
from synprofile.corpus.names import fold
from synprofile.corpus.posts import ACTIVITY, LIKE, NAME, NOTICE, OWN, REPOST, Post, build_author, check_count
from synprofile.corpus.records import seconds_of
from synprofile.corpus.spool import Pile, Spool
from synprofile.corpus.tally import BY_FILE, Tally
from synprofile.corpus.writers import HIDDEN, NOT_SAID, Input, Record, Writer
from synprofile.errors import Failure

_FILE = "\0"
"""Begins the account of a file that names no writer. The file's path follows, so it is no one else's."""
_MONTH = re.compile(
    r"(?:^|[-_ ])(?:19|20)[0-9]{2}[-_](?:0[1-9]|1[0-2])(?:[-_][0-3][0-9])?$|[-_]part-?[0-9]+$"
)
_GENERIC = ("", "tweets", "tweet", "posts", "timeline", "statuses", "outbox", "feed", "data", "messages")
_NO_WRITING = {NAME, LIKE, NOTICE, ACTIVITY}

Piles = dict[Writer, list[Pile]]


def file_owner(path: Path, stem: str) -> Writer:
    """The writer of a file that names none. `ann_2020-01` and `ann_2020-02` in one folder have the same."""
    series = _MONTH.sub("", stem)
    return Writer(
        f"{_FILE}{path.parent.resolve() / series}{'' if series != stem else _FILE + path.name}", stem
    )


class Accounts:
    """Takes the records of any number of files, in any order, and then gives their authors.

    Records with one stable id are one author, whatever their names. A record with only a handle belongs to
    the account that has had this handle, if there is just one. A display name never joins an account.
    """

    def __init__(self, tally: Tally, keep: tuple[str, ...]) -> None:
        self._tally, self._keep = tally, keep
        self._spool = Spool()
        self._piles: dict[Writer, Pile] = {}
        self._more: Piles = {}
        """The posts that named no one, under their file's owner."""
        self._starts: list[int] = []
        self._sources: list[str] = []
        self._refused: set[int] = set()
        self._place = 0

    def add(self, file: Input, records: Iterable[Record]) -> Iterator[Failure]:
        """Nothing of a file is used if its reader raises an InputError."""
        self._starts.append(self._place)
        self._sources.append(file.source)
        piles, add, unnamed, known = self._piles, self._spool.add, Pile(), len(self._piles)
        writers: dict[Writer, Pile] = {NOT_SAID: unnamed}
        unnamed_kinds: Counter[str] = Counter()
        has_hidden = False
        try:
            for writer, post in records:
                post.place = self._place = self._place + 1
                if writer is HIDDEN:
                    has_hidden = True
                    file.strays[post.kind or "posts of deleted or unnamed accounts"] += 1
                    continue
                if writer is NOT_SAID:
                    unnamed_kinds[post.kind] += 1
                if (pile := writers.get(writer)) is None:
                    pile = writers[writer] = piles.get(writer) or piles.setdefault(writer, Pile())
                add(pile, post)
        except InputError as error:
            self._refused.add(len(self._starts))
            while len(piles) > known:
                piles.popitem()
            yield error.failure
            return
        named = list(writers)[1:]
        if not (named or has_hidden or file.told_apart_by):
            file.told_apart_by[_reason(file)] = None
            piles.setdefault(file.owner, Pile())
            self._more.setdefault(file.owner, []).append(unnamed)
        elif unnamed_kinds.keys() == {REPOST} and len({w.account or fold(w.name) for w in named}) == 1:
            self._more.setdefault(named[0], []).append(unnamed)  # One account's feed.
        else:
            if orphans := unnamed_kinds.pop(OWN, 0):
                file.strays["posts that name no author"] += orphans
                file.problems.append(f"left out {orphans:,} of its posts, which have no author")
            file.strays += unnamed_kinds
        self._tally.told_apart_by |= file.told_apart_by
        self._tally.strays += file.strays
        yield from (Failure(file.source, problem) for problem in file.problems)

    def authors(self) -> Iterator[Author | Failure]:
        """In order of appearance."""
        accounts = self._joined()
        names = [self._name(account) for account in accounts]
        bearers = Counter(map(fold, names))
        for account, name in zip(accounts, names, strict=True):
            id = name if bearers[fold(name)] == 1 else _distinct(name, account)
            try:
                if author := self._author(id, account):
                    yield author
            except InputError as error:
                yield error.failure

    def close(self) -> None:
        self._spool.close()

    def _joined(self) -> list[Piles]:
        piles = {writer: [pile] for writer, pile in self._piles.items()}
        for writer, more in self._more.items():
            piles[writer] += more
        holders: dict[str, str | None] = {}
        for account, name, shared in piles:
            if account and name and not shared and not account.startswith(_FILE):
                alone = holders.setdefault(fold(name), fold(account)) == fold(account)
                holders[fold(name)] = fold(account) if alone else None
        accounts: dict[tuple[str, str], Piles] = {}
        for writer, own in piles.items():
            id = writer.account if writer.account.startswith(_FILE) else fold(writer.account)
            id = id or not writer.shared and holders.get(fold(writer.name)) or ""
            accounts.setdefault((id, "" if id else fold(writer.name)), {})[writer] = own
        return list(accounts.values())

    def _name(self, account: Piles) -> str:
        """Its latest handle, or else its latest display name, or else its id."""
        named = [writer for writer in account if writer.name]
        named = [writer for writer in named if not writer.shared] or named
        if len({fold(writer.name) for writer in named}) < 2:
            return named[0].name if named else _id(account)
        if _id(account).startswith(_FILE):
            series = Path(_id(account)[1:])
            return name_of(series.parent) if series.name in _GENERIC else series.name
        self._tally.renamed += 1
        return max(named, key=lambda w: max(map(_recency, self._posts(account[w])), default=(0, 0, 0))).name

    def _posts(self, piles: list[Pile]) -> list[Post]:
        posts = [post for pile in piles for post in self._spool.posts(pile)]
        if self._refused:
            posts = [post for post in posts if self._file_of(post) not in self._refused]
        return sorted(posts, key=attrgetter("place")) if piles[1:] else posts

    def _file_of(self, post: Post) -> int:
        """Counted from 1."""
        return bisect_right(self._starts, post.place - 1)

    def _author(self, id: str, account: Piles) -> Author | None:
        piles = [pile for own in account.values() for pile in own]
        check_count(sum(pile.count for pile in piles), id, "the input")
        posts = self._posts(piles)
        stable = _id(account)
        if not stable.startswith(_FILE) and all(post.kind in _NO_WRITING for post in posts):
            self._tally.strays.update(post.kind for post in posts if post.kind != NAME)
            return None
        posts = [post for post in posts if post.kind != NAME]
        source = self._sources[self._file_of(posts[0]) - 1] if posts else stable[1:].partition(_FILE)[0]
        author = build_author(id, posts, source, self._keep)
        others = dict.fromkeys([stable, *(writer.name for writer in account)])
        author.aliases = tuple(
            name for name in others if name[:1] not in ("", _FILE) and fold(name) != fold(id)
        )
        return author


def _reason(file: Input) -> str:
    return "each export's account" if file.owner_known else f"{BY_FILE} (one that names no author is one)"


def _id(account: Piles) -> str:
    return next((writer.account for writer in account if writer.account), "")


def _distinct(name: str, account: Piles) -> str:
    """What is shown of an account whose name another has too."""
    id = _id(account)
    if id.startswith(
        _FILE
    ):  # ann/tweets.csv and bob/tweets.csv are two; 2020/ann.csv and 2021/ann.csv, unclear.
        generic = _MONTH.sub("", fold(name)) in _GENERIC
        return f"{Path(id[1:]).parent.name}/{name}" if generic else name
    return name if id in ("", name) else id if id.startswith(f"{name}@") else f"{name} ({id})"


def _recency(post: Post) -> tuple[float, int, int]:
    """By the time if it can be read, then by the id, which grows on most platforms, then by the order."""
    number = post.id.removeprefix("x")
    return (
        seconds_of(post.time) or 0,
        int(number) if number.isdecimal() and len(number) < 30 else 0,
        post.place,
    )
