"""Account exports, as a folder or a zip: X's archive and Mastodon's.

Files are opened by name from a short list, so likes, direct messages and deleted tweets are never read.
"""

import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from email.utils import parsedate_to_datetime
from pathlib import Path, PurePosixPath
from typing import Any

from synprofile.corpus.accounts import split_by_author
from synprofile.corpus.author import Author
from synprofile.corpus.files import InputError, check_zip, entries, is_data, name_of, read_text, reading
from synprofile.corpus.formats.mastodon import outbox_posts
from synprofile.corpus.posts import Post, build_author, clean, is_repost
from synprofile.corpus.records import as_list, dig, first_string, parse_json
from synprofile.errors import Failure

OUTBOX = "outbox.json"
_TWEETS = re.compile(r"tweets?(-part(\d+))?\.js", re.IGNORECASE)
_NOTES = re.compile(r"note-tweet(-part\d+)?\.js", re.IGNORECASE)
_ACCOUNT = re.compile(r"account\.js", re.IGNORECASE)
_UNREAD = re.compile(r"(like|direct-message|deleted-).*\.js", re.IGNORECASE)
_ASSIGNMENT = re.compile(r"\s*window\.YTD\.[\w.]+\s*=")


def is_tweet_script(path: Path) -> bool:
    return bool(_TWEETS.fullmatch(path.name))


def read_archive_folder(folder: Path) -> Author:
    """`folder` is the one that holds `tweets.js`."""
    name = name_of(folder.resolve().parent) if name_of(folder) == "data" else name_of(folder)
    return _read_x(
        [path.name for path in entries(folder)], lambda file: read_text(folder / file), folder, name
    )


def read_script(path: Path) -> Author:
    """One file of tweets, completed by the account name and the long posts that lie beside it."""
    if not is_tweet_script(path):
        raise InputError(path, "not an X archive's tweets.js; likes, messages and other files are not read")
    beside = [file.name for file in entries(path.parent)]
    names = [path.name, *filter(_NOTES.fullmatch, beside), *filter(_ACCOUNT.fullmatch, beside)]
    return _read_x(names, lambda file: read_text(path.parent / file), path, path.stem)


def read_zip(path: Path) -> Iterator[Author | Failure]:
    with reading(path), zipfile.ZipFile(path) as archive:
        members = {PurePosixPath(member.filename.replace("\\", "/")): member for member in archive.infolist()}
        files = [file for file in members if all(map(is_data, file.parts))]
        homes = {file.parent for file in files if _TWEETS.fullmatch(file.name) or file.name == OUTBOX}
        if len(homes) != 1:
            raise InputError(path, "not one X archive or Mastodon export; unpack it and give the folder")
        home = homes.pop()
        names = [file.name for file in files if file.parent == home]
        opened: list[zipfile.ZipInfo] = []

        def read(name: str) -> str:
            opened.append(members[home / name])
            check_zip(path, opened)
            return archive.read(opened[-1]).decode("utf-8-sig")

        if OUTBOX in names:
            outbox = parse_json(read(OUTBOX), path / OUTBOX)
            yield from split_by_author(outbox_posts(outbox), path, path.stem)
        else:
            yield _read_x(names, read, path, path.stem)


def _read_x(names: Sequence[str], read: Callable[[str], str], source: Path, default_id: str) -> Author:
    def records(pattern: re.Pattern[str], wrapper: str) -> Iterator[Any]:
        for name in sorted(filter(pattern.fullmatch, names), key=lambda name: (len(name), name)):
            text = read(name)
            start = match.end() if (match := _ASSIGNMENT.match(text)) else 0
            where = source if source.name == name else source / name
            for record in as_list(parse_json(text[start:].rstrip().removesuffix(";"), where)):
                yield dig(record, wrapper) or record

    texts, times = [], []
    for tweet in records(_TWEETS, "tweet"):
        texts.append(first_string(tweet, "full_text", "text") or "")
        times.append(first_string(tweet, "created_at") or "")
    _restore_long_posts(texts, times, list(records(_NOTES, "noteTweet")))
    account = next(records(_ACCOUNT, "account"), None)
    author = build_author(first_string(account, "username") or default_id, map(Post, texts), source)
    if unread := sum(bool(_UNREAD.fullmatch(name)) for name in names):
        author.left_out["files of likes, direct messages or deleted tweets"] = unread
    return author


def _restore_long_posts(texts: list[str], times: list[str], notes: list[Any]) -> None:
    """Replace each cut tweet by its note. A note that matches no tweet is a deleted post's, and is dropped.

    The two clocks can differ by a second, and a thread's tweets share one, so the opening words decide.
    """
    by_second: dict[int, list[int]] = {}
    for index, time in enumerate(times if notes else []):
        if (second := _second(time)) is not None and not is_repost(texts[index]):
            by_second.setdefault(second, []).append(index)
    restored: set[int] = set()
    for note in notes:
        text, second = first_string(note, "core.text"), _second(first_string(note, "createdAt") or "")
        if not text or second is None:
            continue
        near = [i for gap in (0, 1, -1, 2, -2) for i in by_second.get(second + gap, []) if i not in restored]
        whole = clean(text)
        matches = [i for length in (100, 20) for i in near if whole[:length] in clean(texts[i])]
        matches += [i for i in by_second.get(second, []) if i in near and "…" in texts[i]]
        if matches:
            texts[matches[0]] = text
            restored.add(matches[0])


def _second(time: str) -> int | None:
    """For `2023-05-01T10:00:00.000Z` or `Mon May 01 10:00:00 +0000 2023`."""
    try:
        moment = datetime.fromisoformat(time) if time[:1].isdigit() else parsedate_to_datetime(time)
        return int(moment.timestamp())
    except (ValueError, OverflowError):
        return None
