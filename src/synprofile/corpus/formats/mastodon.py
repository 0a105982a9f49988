"""Mastodon's `outbox.json`, and the HTML in which it stores a post."""

import re
from collections.abc import Iterator
from typing import Any

from synprofile.corpus.markup import html_text
from synprofile.corpus.names import fold
from synprofile.corpus.posts import ACTIVITY, LIKE, MESSAGE, REPOST, Post
from synprofile.corpus.records import as_list, dig, first_string
from synprofile.corpus.writers import NOT_SAID, Input, Record, Writer, account_in

_OPEN_AUDIENCE = re.compile(r"(^|#|as:)Public$|/followers$")
_CUSTOM_EMOJI = re.compile(r"(?<![^\W_])(?<![:/]):(?![0-9]+:)\w{2,}:(?![^\W_])", re.ASCII)
_SOME_EMOJI = "\U0001f523"
"""Stands for a server's own emoji, such as :blobcat:. It is the sign for symbols, which says nothing."""


def outbox_records(outbox: Any, file: Input) -> Iterator[Record]:
    activities = as_list(dig(outbox, "orderedItems"))
    # An outbox is one account's, whether or not each activity says so.
    actor = next(filter(None, (first_string(activity, "actor") for activity in activities)), "")
    writer = NOT_SAID
    if actor:
        name = file.owner.name if file.owner_known else actor.rstrip("/").rpartition("/")[2].lstrip("@")
        writer = Writer(account_in(actor) or actor, name)
        file.told_apart_by["account address"] = None
    for activity in activities:
        kind = fold(first_string(activity, "type") or "create")
        content = first_string(activity, "object.content")
        if kind != "create" or content is None:
            post = Post("", {"announce": REPOST, "like": LIKE}.get(kind, ACTIVITY))
        elif _is_direct(activity):
            post = Post("", MESSAGE)
        else:
            post = Post(own_text(content), version=first_string(activity, "object.updated") or "")
        post.id = first_string(activity, "object.id", "id") or ""
        post.time = first_string(activity, "published") or ""
        yield writer, post


def own_text(content: str) -> str:
    text = html_text(content, quotations=False)
    return _CUSTOM_EMOJI.sub(_SOME_EMOJI, text) if ":" in text else text


def _is_direct(activity: Any) -> bool:
    """A post is a direct message when it is addressed, but neither to everyone nor to the followers."""
    fields = [dig(holder, key) for holder in (activity, activity["object"]) for key in ("to", "cc")]
    if all(field is None for field in fields):
        return False
    return not any(_OPEN_AUDIENCE.search(str(address)) for field in fields for address in as_list(field))
