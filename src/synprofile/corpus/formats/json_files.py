"""JSON files of posts, told apart by their shape."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from synprofile.corpus.accounts import split_by_author
from synprofile.corpus.author import Author
from synprofile.corpus.files import InputError, name_of
from synprofile.corpus.formats.bluesky import feed_posts
from synprofile.corpus.formats.mastodon import outbox_posts, status_post
from synprofile.corpus.formats.tweets import TweetReader
from synprofile.corpus.options import ReadOptions
from synprofile.corpus.posts import Post
from synprofile.corpus.records import as_list, read_records
from synprofile.errors import Failure

_WRAPPERS = ("data", "statuses", "results", "tweets", "tweet")


def read_json(path: Path, options: ReadOptions) -> Iterator[Author | Failure]:
    broken: list[int] = []
    tweets = TweetReader(options)
    posts = list(_posts(read_records(path, broken), tweets))
    damage = f"line {broken[0]} is malformed JSON" if broken else ""
    if not posts:
        remedy = "name the key that holds their text with --text-column"
        if options.text_column:
            remedy = f"no record has the key {options.text_column!r} of --text-column"
        raise InputError(path, damage or f"no posts found; {remedy}")
    if options.author_column and not any(post.author for post in posts):
        raise InputError(path, f"no record has the key {options.author_column!r} of --author-column")
    for place, name in enumerate(options.keep):
        if not any(post.cells and post.cells[place] for post in posts):
            raise InputError(path, f"no record has the key {name!r}")
    if broken:
        yield Failure(str(path), f"{damage}; left out {len(broken)} of its lines and read the others")
    default_id = name_of(path.parent) if path.stem == "outbox" else path.stem
    yield from split_by_author(map(tweets.named, posts), path, default_id, options.keep)


def _posts(records: Iterable[Any], tweets: TweetReader, depth: int = 0) -> Iterator[Post]:
    for record in records if depth < 5 else []:
        if isinstance(record, str):
            yield Post(record)
        elif isinstance(record, list):
            yield from _posts(record, tweets, depth + 1)
        elif not isinstance(record, dict):
            continue
        elif "orderedItems" in record:
            yield from outbox_posts(record)
        elif "visibility" in record and "account" in record:
            yield status_post(record)
        elif "feed" in record:
            yield from feed_posts(record)
        elif "post" in record and isinstance(record["post"], dict):
            yield from feed_posts({"feed": [record]})
        elif post := tweets.post(record):
            yield post
        else:
            # A page of results. Its `includes.tweets` are other people's.
            tweets.note_users(record)
            owner = tweets.author(record)
            for key in _WRAPPERS:
                if isinstance(record.get(key), list | dict):
                    for post in _posts(as_list(record[key]), tweets, depth + 1):
                        yield post._replace(author=owner) if owner and not post.author else post
