"""The one rule by which a row of a table, or a JSON record, becomes a post and its writer."""

import re
from collections.abc import Callable, Collection, Sequence
from operator import itemgetter
from typing import Any

from synprofile.corpus import fields
from synprofile.corpus.attribution import Attribution
from synprofile.corpus.files import InputError
from synprofile.corpus.formats.mastodon import own_text
from synprofile.corpus.names import MISSING
from synprofile.corpus.posts import OWN, REPOST, Post
from synprofile.corpus.writers import NOT_SAID, Input, Record, is_rounded, plain_id

CHOSEN_TEXT = "--text-column"
KEPT = "--keep {}"
"""With `attribution.CHOSEN_AUTHOR`, the names under which a reader passes the cells that options ask for."""

_NUMBER = re.compile(r"[0-9]+")
_EDIT = re.compile(r"[0-9]{4}|update|[Tt]rue")
_NO_TEXT = MISSING - {"nan"} | {"[deleted]", "[removed]"}

Cells = Sequence[Any]


class Layout:
    """What each place of a row means.

    `names` has each field's name as `fields.field_name` gives it, with its place in a row; `written` has the
    same as the file spells them, for messages. `counts` are fields that hold numbers of reposts, not flags.
    """

    def __init__(
        self, names: dict[str, int], written: Sequence[str], file: Input, counts: Collection[str] = ()
    ) -> None:
        def places(wanted: Sequence[str]) -> list[int]:
            return [names[name] for name in wanted if name in names]

        def first(wanted: Sequence[str]) -> int | None:
            return next(iter(places(wanted)), None)

        source = fields.source_of(set(names))
        self._source = source
        if file.options.text_column:
            self.text, self._title = places([CHOSEN_TEXT]), None
        else:
            sure, rivals = places(source.text + fields.FULL_TEXT), places(fields.TEXT)
            if not sure and rivals[1:]:
                choice = " or ".join(written[place] for place in rivals)
                raise InputError(
                    file.source, f"the text could be in column {choice}; choose with --text-column"
                )
            self.text = list(dict.fromkeys(sure + rivals[:1])) or places(fields.LAST_RESORT_TEXT)[:1]
            # In a table of comments alone, a title is that of the thread, by someone else.
            self._title = first(source.title) if "selftext" in names else None
        self._long = places(fields.LONG_TEXT)
        self._body = names.get("body")
        self.attribution = Attribution(names, written, source, file)
        self._reposter = [first(wanted) for wanted in source.reposter]
        self._id, self._time = first(source.post_id), first(fields.TIME)
        self._original, self._edited = places(fields.FIRST_VERSION), first(source.edited)
        self._cut, self._details = first(fields.CUT), first(source.details)
        self._kinds = places(source.kinds)
        self._flags = [(names[n], kind) for n, kind in fields.FLAGS.items() if n in names and n not in counts]
        self._kept = _picker([names.get(KEPT.format(name)) for name in file.options.keep])
        self._plain = not (self._original or source.mend or source.quotation or self._title is not None)

    def record(self, cells: Cells) -> Record:
        text, found = "", None
        for found in self.text:  # noqa: B007
            if (text := cells[found]) not in _NO_TEXT:
                break
        post = Post("" if text in MISSING else text, cells=self._kept(cells))
        for place in self._kinds:
            post.kind = post.kind or fields.kind_of(cells[place]) or OWN
        for place, kind in self._flags:
            if cells[place] and fields.says_yes(cells[place]):
                post.kind = kind
        if self._id is not None and cells[self._id] not in MISSING:
            id = cells[self._id]
            post.id = id if id.isdecimal() else "" if is_rounded(id) else plain_id(id)
        if self._time is not None:
            post.time = cells[self._time]
        if self._edited is not None and _EDIT.search(cells[self._edited]):
            post.version = cells[self._edited]
        if self._cut is not None:
            post.cut = fields.says_yes(cells[self._cut]) and found not in self._long
        if not self._plain:
            self._mend(post, cells)
        elif text.startswith("<p") and text.endswith("</p>"):
            post.text = own_text(text)
        if self._source.reposter[0]:
            account, name = ("" if p is None or cells[p] in MISSING else cells[p] for p in self._reposter)
            if account or name:
                return self.attribution.known(account, name), Post("", REPOST, post.id)
            if post.kind == REPOST and post.text:  # Its author is the original's.
                return NOT_SAID, Post("", REPOST, post.id)
            post.id = post.id.rpartition("/")[2]  # Jetstream has only the end of a post's address.
        return self.attribution.writer(cells), post

    def _mend(self, post: Post, cells: Cells) -> None:
        source = self._source
        for place in self._original:
            if post.id and not is_rounded(cells[place]) and (original := _NUMBER.search(cells[place])):
                post.id, post.version = original[0], post.id
                break
        if source.quotation:
            post.text, quotations = source.quotation.subn("", post.text)
            post.trimmed = quotations > 0
        is_comment = self._body is not None and cells[self._body] not in MISSING
        if self._title is not None and not is_comment and cells[self._title] not in MISSING:
            post.text = f"{cells[self._title]}\n\n{'' if post.text in _NO_TEXT else post.text}"
        if source.mend:
            post.text = source.mend(post.text, None if self._details is None else cells[self._details])


def _picker(places: list[int | None]) -> Callable[[Cells], tuple[str, ...]]:
    if len(places) > 1 and None not in places:
        return itemgetter(*places)
    if not places:
        return lambda _: ()
    return lambda cells: tuple("" if place is None else cells[place] for place in places)
