"""A page of a Bluesky feed."""

from collections.abc import Iterator
from typing import Any

from synprofile.corpus.posts import OWN, REPOST, Post
from synprofile.corpus.records import as_list, dig, first_string


def feed_posts(page: Any) -> Iterator[Post]:
    """A repost counts for the account that reposted. Quoted posts and reply parents are never read."""
    items = as_list(dig(page, "feed"))
    writers = [first_string(item, "post.author.handle", "post.author.did") or "" for item in items]
    reposts = [(first_string(item, "reason.$type") or "").endswith("#reasonRepost") for item in items]
    owner = next((writer for writer, repost in zip(writers, reposts, strict=True) if not repost), "")
    for item, writer, repost in zip(items, writers, reposts, strict=True):
        if repost:
            yield Post("", REPOST, first_string(item, "reason.by.handle", "reason.by.did") or owner)
        else:
            text = first_string(item, "post.record.text") or ""
            yield Post(text, OWN, writer, first_string(item, "post.uri") or "")
