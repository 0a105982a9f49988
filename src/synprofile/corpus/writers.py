"""Who a record says wrote it, and what a reader knows about the file that it reads."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from synprofile.corpus.escapes import unescape
from synprofile.corpus.names import MISSING
from synprofile.corpus.options import ReadOptions
from synprofile.corpus.posts import Post, clean

_PLACEHOLDER = re.compile(
    r"\[ ?(deleted|removed|unknown) ?\]|<?unknown>?|anonymous|redacted|deleted[ _](account|user)"
    r"|automoderator|handle\.invalid|invalid\.handle|none|undefined|-1|[-–?.]",
    re.IGNORECASE,
)
_X_ADDRESS = re.compile(r"https?://(?:\w+\.)?(?:twitter|x)\.com/(?!i/)(\w+)(?:/status.*|/?)")
_BLUESKY_ADDRESS = re.compile(r"(?:at://|https://bsky\.app/profile/)([^/]+)")
_FEDIVERSE_ADDRESS = re.compile(r"https?://([^/]+)/(?:@|(?:ap/)?users/|u/)([^/@]+)(?:@([^/]+))?")
_DECORATED_NUMBER = re.compile(r"""x([0-9]+)|([0-9]{1,15})\.0|'([0-9]+)|="([0-9]+)\"""")
"""rtweet writes x11, pandas 11.0, and scripts '11 or ="11" to keep a spreadsheet from rounding."""
_ROUNDED = re.compile(r"[0-9](?:[.,][0-9]+)?[eE]\+[0-9]+|[0-9]{16,}\.0")
_PADDED = re.compile(r"[0-9]{15}0{2,}")


class Writer(NamedTuple):
    account: str = ""
    """The account's stable id."""
    name: str = ""
    shared: bool = False
    """Whether several people may have this name at once, as with a display name."""


NOT_SAID = Writer()
HIDDEN = Writer(shared=True)
"""The record has a placeholder, such as `[deleted]`."""

Record = tuple[Writer, Post]


@dataclass
class Input:
    """A file while it is read. Its reader notes here what it finds besides posts."""

    source: str
    options: ReadOptions
    owner: Writer
    """The writer of the posts, if none of them says."""
    owner_known: bool = False
    """Whether the owner comes from an export's own files, and not just from the file's name."""
    told_apart_by: dict[str, None] = field(default_factory=dict)
    strays: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    """Faults that don't stop the rest from being used."""


def is_placeholder(cell: str) -> bool:
    return cell in MISSING or _PLACEHOLDER.fullmatch(cell) is not None


def is_rounded(id: str) -> bool:
    return _ROUNDED.fullmatch(id) is not None


def is_padded(id: str) -> bool:
    """Whether the id has only zeros after the 15 digits that a spreadsheet keeps, as few real ones do."""
    return _PADDED.fullmatch(id) is not None


def plain_id(id: str) -> str:
    decorated = _DECORATED_NUMBER.fullmatch(id)
    return decorated[decorated.lastindex or 0] if decorated else id


def plain_name(name: str) -> str:
    """`ann` for `@ann`, `b'ann'` and the address of her profile or of a post of hers."""
    name = clean(unescape(name))
    return "://" in name and account_in(name) or name.removeprefix("@") or name


def account_in(address: str) -> str:
    """The account in the address of a post or profile, or "". On Mastodon, it includes the server."""
    if found := _BLUESKY_ADDRESS.match(address) or _X_ADDRESS.fullmatch(address):
        return found[1]
    found = _FEDIVERSE_ADDRESS.match(address)
    return f"{found[2]}@{found[3] or found[1]}" if found else ""
