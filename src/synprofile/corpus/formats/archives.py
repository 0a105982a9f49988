"""Account exports: X's archive, its form of 2013, and Mastodon's.

Files are opened by name from a short list, so likes, direct messages and deleted tweets are never read.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from synprofile.corpus.files import read_text
from synprofile.corpus.formats.json_files import RecordReader
from synprofile.corpus.posts import clean
from synprofile.corpus.quotations import is_repost
from synprofile.corpus.records import as_list, dig, first_string, parse_json, seconds_of
from synprofile.corpus.writers import Input, Record, Writer

OUTBOX = "outbox.json"
ACTOR = "actor.json"
_TWEETS = re.compile(r"(community-)?tweets?(-part\d+)?\.js", re.IGNORECASE)
_NOTES = re.compile(r"note-tweet(-part\d+)?\.js", re.IGNORECASE)
_ACCOUNT = re.compile(r"account\.js", re.IGNORECASE)
_UNREAD = re.compile(r"(like|direct-message|deleted-).*\.js", re.IGNORECASE)
_ASSIGNMENT = re.compile(r"\s*(?:var )?[\w.]+\s*=")
_OLD_TABLE = re.compile(r"(tweets|\d{4}_\d\d)\.csv")
_OLD_SCRIPT = re.compile(r"\d{4}_\d\d\.js")
_OLD_OWNER = ("user_details.js", "data/js/user_details.js", "../js/user_details.js", "../user_details.js")

Read = Callable[[str], str]
"""Gives the text of an export's file, by its name."""


def is_tweet_script(name: str) -> bool:
    return bool(_TWEETS.fullmatch(name))


def is_old_script(name: str) -> bool:
    return bool(_OLD_SCRIPT.fullmatch(name))


def is_outbox_export(names: Sequence[str]) -> bool:
    return OUTBOX in names and not {ACTOR, "likes.json", "bookmarks.json"}.isdisjoint(names)


def _script(text: str, source: object) -> Any:
    start = match.end() if (match := _ASSIGNMENT.match(text)) else 0
    return parse_json(text[start:].rstrip().removesuffix(";"), source)


def outbox_export_records(names: Sequence[str], read: Read, file: Input) -> Iterator[Record]:
    """Newer servers number their actors, whose name is then only in `actor.json`."""
    if ACTOR in names and (name := first_string(parse_json(read(ACTOR), file.source), "preferredUsername")):
        file.owner, file.owner_known = file.owner._replace(name=name), True
    file.strays["files of likes or bookmarks"] += len({"likes.json", "bookmarks.json"}.intersection(names))
    yield from RecordReader(file).read([parse_json(read(OUTBOX), file.source)])


def old_archive_files(folder: Path) -> list[Path]:
    """The posts of an archive in the form of 2013, which has them twice: as tables and as scripts."""
    if not any((folder / name).is_file() for name in _OLD_OWNER[:2]):
        return []
    patterns = ("tweets.csv", "data/csv/*.csv", "????_??.csv", "data/js/tweets/*.js", "tweets/*.js")
    return next(filter(None, (sorted(folder.glob(pattern)) for pattern in patterns)), [])


def find_old_owner(path: Path, file: Input) -> None:
    """The tables of such an archive don't name their writer."""
    for name in _OLD_OWNER if _OLD_TABLE.fullmatch(path.name) else ():
        if (details := path.parent / name).is_file():
            user = _script(read_text(details), details)
            _set_owner(file, first_string(user, "id"), first_string(user, "screen_name"))


def old_script_records(path: Path, file: Input) -> Iterator[Record]:
    yield from RecordReader(file).read([_script(read_text(path), path)])


def archive_records(names: Sequence[str], read: Read, file: Input) -> Iterator[Record]:
    """All parts of an X archive, whose files have these names, with its long posts whole."""

    def records(pattern: re.Pattern[str], wrapper: str) -> Iterator[Any]:
        for name in sorted(filter(pattern.fullmatch, names), key=lambda name: (name[0], len(name), name)):
            where = file.source if Path(file.source).name == name else Path(file.source, name)
            yield from (dig(record, wrapper) or record for record in as_list(_script(read(name), where)))

    account = next(records(_ACCOUNT, "account"), None)
    _set_owner(file, first_string(account, "accountId"), first_string(account, "username"))
    file.owner_known = True
    file.strays["files of likes, direct messages or deleted tweets"] += sum(
        map(bool, map(_UNREAD.fullmatch, names))
    )
    tweets = [tweet for tweet in records(_TWEETS, "tweet") if isinstance(tweet, dict)]
    for tweet in tweets:  # A community's tweet has its writer's id, and the others don't.
        tweet.pop("user_id", None)
        tweet.pop("user_id_str", None)
    if notes := list(records(_NOTES, "noteTweet")):
        texts = [first_string(tweet, "full_text", "text") or "" for tweet in tweets]
        times = [first_string(tweet, "created_at") or "" for tweet in tweets]
        whole = _long_posts(texts, times, notes)
        for place, text in whole.items():
            tweets[place]["note_tweet"] = {"text": text}
        file.strays["long posts that were deleted"] += len(notes) - len(whole)
    if tweets:
        yield from RecordReader(file).read(tweets)


def _set_owner(file: Input, account: str | None, name: str | None) -> None:
    if account or name:
        file.owner, file.owner_known = Writer(account or "", name or ""), True


def _long_posts(texts: list[str], times: list[str], notes: list[Any]) -> dict[int, str]:
    """The note of each cut tweet, by the tweet's place. A note that matches no tweet is a deleted post's.

    The two clocks can differ by a second, and a thread's tweets share one, so the opening words decide.
    """
    by_second: dict[int, list[int]] = {}
    for index, time in enumerate(times):
        if (second := seconds_of(time)) is not None and not is_repost(texts[index]):
            by_second.setdefault(int(second), []).append(index)
    restored: dict[int, str] = {}
    for note in notes:
        text, moment = first_string(note, "core.text"), seconds_of(first_string(note, "createdAt") or "")
        if not text or moment is None:
            continue
        second = int(moment)
        near = [i for gap in (0, 1, -1, 2, -2) for i in by_second.get(second + gap, []) if i not in restored]
        whole = clean(text)
        matches = [i for length in (100, 20) for i in near if whole[:length] in clean(texts[i])]
        matches += [i for i in by_second.get(second, []) if i in near and "…" in texts[i]]
        if matches:
            restored[matches[0]] = text
    return restored
