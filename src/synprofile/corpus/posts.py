"""What every format's posts go through, so that the same tweets give the same author."""

import html
import html.entities
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

import msgspec

from synprofile.corpus.author import Author
from synprofile.corpus.escapes import unescape
from synprofile.corpus.files import InputError
from synprofile.corpus.quotations import is_notice, own_words

MAX_POSTS = 1_000_000
"""An author."""
MAX_CHARACTERS = 100_000
"""A post. The longest that X allows has 25,000."""

OWN = ""
REPOST = "reposts"
LIKE = "likes"
MESSAGE = "direct messages"
NOTICE = "platform notices"
ACTIVITY = "other activities"
QUOTATION = "quotations"
NAME = "names"
"""A record that only says what an account is called."""

_ESCAPED_AMPERSAND = re.compile(r"&(?:amp;)+")
_ESCAPE = re.compile(r"&(?:#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|(\w+;))")
_NO_TEXT = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufeff\ufffe\uffff]")
_MOMENT = re.compile(r"[0-9][:.][0-9]{2}|[0-9]{9}")
"""A time that says more than the day."""


class Post(msgspec.Struct, array_like=True, gc=False):
    text: str
    kind: str = OWN
    """OWN, REPOST, NAME, or the name under which it is counted as left out."""
    id: str = ""
    """The platform's id, by which a post that was collected twice is known. Edits have the original's."""
    time: str = ""
    version: str = ""
    """Only where the post may be an edit: a time or number that is greater for a later one."""
    cut: bool = False
    """Whether the source says that this is only the beginning of the text."""
    trimmed: bool = False
    """Whether the reader has taken a quotation out."""
    cells: tuple[str, ...] = ()
    """One for each column that is kept."""
    place: int = 0
    """Its number among all the posts that were read."""


def clean(text: str) -> str:
    """A post without HTML escapes, control characters and outer white space, in NFC, with line feeds."""
    if "&" in text:
        # Exports escape none, once or twice, so all layers go.
        text = _ESCAPE.sub(_unescape, _ESCAPED_AMPERSAND.sub("&", text))
    if not text.isprintable():
        text = _NO_TEXT.sub("", text).replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    return unicodedata.normalize("NFC", text).strip()


def _unescape(match: re.Match[str]) -> str:
    """Whole names only: `html.unescape` would find `&not` in a link's `&notify`."""
    return html.entities.html5.get(match[1], match[0]) if match[1] else html.unescape(match[0])


def check_count(count: int, id: str, source: object) -> None:
    if count > MAX_POSTS:
        raise InputError(source, f"{id} has more than the limit of {MAX_POSTS:,} posts; take a sample")


def build_author(id: str, posts: Iterable[Post], source: object, keep: Sequence[str] = ()) -> Author:
    """The author with each post's own words, and a count of everything else."""
    given = list(islice(posts, MAX_POSTS + 1))
    check_count(len(given), id, source)
    left_out: Counter[str] = Counter()
    used, texts = [], []
    for post in _once_each(given, left_out):
        if post.kind != OWN:
            left_out[post.kind] += 1
        elif len(post.text) > MAX_CHARACTERS:
            left_out[f"posts over {MAX_CHARACTERS:,} characters"] += 1
        elif not (whole := clean(unescape(post.text.strip()))):
            left_out[QUOTATION if post.trimmed else "posts without text"] += 1
        elif is_notice(whole):
            left_out[NOTICE] += 1
        elif not (text := own_words(whole)):
            left_out[REPOST] += 1
        else:
            used.append(post)
            texts.append(text)
            if post.trimmed or len(text) < len(whole):
                left_out[QUOTATION] += 1
    reposts = left_out.pop(REPOST, 0)
    columns = {name: [post.cells[place] for post in used] for place, name in enumerate(keep)}
    cut = sum(post.cut for post in used)
    return Author(id, texts, reposts, source=str(source), left_out=dict(left_out), columns=columns, cut=cut)


def _once_each(posts: list[Post], left_out: Counter[str]) -> list[Post]:
    """The last and fullest version of each post.

    An id alone doesn't make two records one post, as a column `id` may number each file's rows. Their text
    must be the same too, or one must be cut short or marked as an edit. Without an id, the time serves.
    """
    kept: list[Post] = []
    seen: set[tuple[str, str, str]] = set()
    places: dict[str, int] = {}
    for post in posts:
        if post.id or post.time and post.text and _MOMENT.search(post.time):
            key = (post.id or post.time, post.text, post.kind or post.version)
            if key in seen:
                left_out["duplicates"] += 1
                continue
            seen.add(key)
        if post.id and (place := places.setdefault(post.id, len(kept))) < len(kept):
            other = kept[place]
            same = post.text == other.text or _begins(post, other) or _begins(other, post)
            if post.kind == other.kind and (same or post.version or other.version):
                left_out["duplicates" if same else "old versions of edited posts"] += 1
                kept[place] = (
                    (post if _begins(other, post) else other) if same else max(post, other, key=_lateness)
                )
                continue
        kept.append(post)
    return kept


def _begins(short: Post, long: Post) -> bool:
    start = short.text[:20] if short.cut else short.text.rpartition("…")[0].rstrip()
    return bool(start) and long.text.startswith(start)


def _lateness(post: Post) -> tuple[int, str]:
    return len(post.version), post.version
