"""What every format's posts go through, so that the same tweets give the same author."""

import html
import html.entities
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from synprofile.corpus.author import Author
from synprofile.corpus.files import InputError

MAX_POSTS = 1_000_000
"""An author."""
MAX_CHARACTERS = 100_000
"""A post. The longest that X allows has 25,000."""

OWN = "posts"
REPOST = "reposts"
LIKE = "likes"
MESSAGE = "direct messages"

_ESCAPED_AMPERSAND = re.compile(r"&(?:amp;)+")
_ESCAPE = re.compile(r"&(?:#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|(\w+;))")
_NO_TEXT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufeff\ufffe\uffff]")
_NO = {"", "0", "0.0", "f", "n", "no", "nee", "false", "falso", "onwaar", "falsch", "faux", "-", "[]"}
_NO |= {"na", "n/a", "nan", "none", "null", "<na>"}


class Post(NamedTuple):
    text: str
    kind: str = OWN
    """OWN, REPOST, or the name under which it is counted as left out."""
    author: str = ""
    """Empty where the file doesn't say."""
    id: str = ""
    """The platform's id, by which a post that was collected twice is known."""
    cells: tuple[str, ...] = ()


def clean(text: str) -> str:
    """A post without HTML escapes, control characters and outer white space, in NFC, with line feeds."""
    if "&" in text:
        # Exports escape none, once or twice, so all layers go.
        text = _ESCAPE.sub(_unescape, _ESCAPED_AMPERSAND.sub("&", text))
    text = _NO_TEXT.sub("", text).replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    return unicodedata.normalize("NFC", text).strip()


def _unescape(match: re.Match[str]) -> str:
    """Whole names only: `html.unescape` would find `&not` in a link's `&notify`."""
    return html.entities.html5.get(match[1], match[0]) if match[1] else html.unescape(match[0])


def is_repost(text: str) -> bool:
    return text.startswith("RT @")


def marks_repost(value: object) -> bool:
    """Whether a field such as `retweet` or `retweeted_status_id` says yes, in any tool's spelling."""
    return isinstance(value, dict) or str(value).lower() not in _NO


def build_author(id: str, posts: Iterable[Post], source: object, keep: tuple[str, ...] = ()) -> Author:
    author = Author(id, [], source=str(source), columns={name: [] for name in keep})
    seen: set[tuple[str, str]] = set()
    for count, post in enumerate(posts):
        if count == MAX_POSTS:
            raise InputError(source, f"{id} has more than the limit of {MAX_POSTS:,} posts; take a sample")
        kind = post.kind
        if post.id:
            if (post.id, post.text) in seen:
                kind = "duplicates"
            seen.add((post.id, post.text))
        if kind == OWN and len(post.text) > MAX_CHARACTERS:
            kind = f"posts over {MAX_CHARACTERS:,} characters"
        text = clean(post.text) if kind == OWN else ""
        if kind == REPOST or is_repost(text):
            author.reposts += 1
        elif text:
            author.posts.append(text)
            for name, cell in zip(keep, post.cells, strict=True):
                author.columns[name].append(cell)
        else:
            kind = "posts without text" if kind == OWN else kind
            author.left_out[kind] = author.left_out.get(kind, 0) + 1
    return author
