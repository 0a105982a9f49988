"""Mastodon's `outbox.json`, and the statuses of its API."""

import re
from collections.abc import Iterator
from typing import Any

from synprofile.corpus.markup import html_text
from synprofile.corpus.names import fold
from synprofile.corpus.posts import LIKE, MESSAGE, OWN, REPOST, Post
from synprofile.corpus.records import as_list, dig, first_string

_OPEN_AUDIENCE = re.compile(r"(^|#|as:)Public$|/followers$")
_QUOTATION = re.compile(r"<blockquote\b.*</blockquote>", re.DOTALL)


def outbox_posts(outbox: Any) -> Iterator[Post]:
    activities = as_list(dig(outbox, "orderedItems"))
    # An outbox is one account's, whether or not each activity says so.
    actor = next(filter(None, (first_string(activity, "actor") for activity in activities)), "")
    author = actor.rstrip("/").rpartition("/")[2].lstrip("@")
    for activity in activities:
        kind = fold(first_string(activity, "type") or "create")
        content = first_string(activity, "object.content")
        if kind == "announce":
            yield Post("", REPOST, author)
        elif kind == "like":
            yield Post("", LIKE, author)
        elif kind != "create" or content is None:
            yield Post("", "other activities", author)
        elif _is_direct(activity):
            yield Post("", MESSAGE, author)
        else:
            yield Post(_own_text(content), author=author)


def status_post(status: dict[str, Any]) -> Post:
    kind = MESSAGE if status["visibility"] == "direct" else REPOST if status.get("reblog") else OWN
    author = first_string(status, "account.acct", "account.username") or ""
    return Post(
        _own_text(first_string(status, "content") or ""), kind, author, first_string(status, "id") or ""
    )


def _own_text(content: str) -> str:
    return html_text(_QUOTATION.sub("", content))


def _is_direct(activity: Any) -> bool:
    """A post is a direct message when it is addressed, but neither to everyone nor to the followers."""
    fields = [dig(holder, key) for holder in (activity, activity["object"]) for key in ("to", "cc")]
    if all(field is None for field in fields):
        return False
    return not any(_OPEN_AUDIENCE.search(str(address)) for field in fields for address in as_list(field))
