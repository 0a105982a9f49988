"""Reading a row's writer from its fields, and refusing fields that would merge or split people."""

import re
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from synprofile.corpus import fields
from synprofile.corpus.files import InputError
from synprofile.corpus.names import fold
from synprofile.corpus.writers import (
    HIDDEN,
    NOT_SAID,
    Input,
    Writer,
    account_in,
    is_padded,
    is_placeholder,
    is_rounded,
    plain_id,
    plain_name,
)

CHOSEN_AUTHOR = "--author-column"
NOBODY, EACH_ROW, EACH_SHEET = "none", "row", "sheet"
"""What `--author-column` takes besides the name of a column."""

_MOST_NAMES = 4
"""If accounts have more handles than this on average, the id is not the writer's."""
_SAVED_ID = re.compile(r"""['"](?:did|id_str|id)['"]: ['"]?([^'",}]+)""")
_SAVED_NAME = re.compile(r"""['"](?:screen_name|username|handle|acct)['"]: ['"]([^'"]+)""")


class Attribution:
    """The account is a row's first stable id. Its name is a handle, else a code, else a display name."""

    def __init__(
        self, names: dict[str, int], written: Sequence[str], source: fields.Source, file: Input
    ) -> None:
        def places(wanted: Sequence[str]) -> list[int]:
            return list(dict.fromkeys(names[name] for name in wanted if name in names))

        self._file, self._written = file, written
        self._accounts, self._addresses = places(source.account), places(source.address)
        handles, codes = places(source.handle), places(fields.CODE)
        if file.options.author_column:
            self._accounts, self._addresses, handles, codes = [], [], places([CHOSEN_AUTHOR]), []
            self._names = handles
        else:
            self._names = handles or codes or places(source.display_name)
        self._shared = not (handles or codes)
        self.places = self._accounts + self._names
        self.is_sure = bool(self._accounts or self._addresses or handles or codes)
        """False where a row has no writer, or only a name that people may share."""
        self._pick = itemgetter(*self.places) if self.places else lambda _: ()
        self._writers: dict[Any, Writer] = {}
        self._pairs: dict[tuple[int, int, str], str] = {}
        self._long_ids: dict[bool, str] = {}
        """An id that alone tells a writer, by whether it looks rounded."""

    def writer(self, cells: Sequence[str]) -> Writer:
        key, located = self._pick(cells), ""
        if self._addresses:
            located = next(filter(None, (account_in(cells[place]) for place in self._addresses)), "")
            key = (key, located)
        if (writer := self._writers.get(key)) is None:
            writer = self._writers[key] = self._read(cells, located)
        return writer

    def known(self, account: str, name: str) -> Writer:
        """The writer with this id and handle, either of which may be a placeholder."""
        writer = Writer("" if is_placeholder(account) else account, "" if is_placeholder(name) else name)
        return writer if any(writer) else HIDDEN

    def check(self) -> None:
        """Raises for what only all rows together can show."""
        if list(self._long_ids) == [True]:
            raise self._rounded(self._long_ids[True])
        pairs = {(w.account, fold(w.name)) for w in self._writers.values() if w.account and w.name}
        if self._accounts and not self._shared and len(pairs) > _MOST_NAMES * len(dict(pairs)):
            raise self._rivals(self._accounts[0], self._names[0])

    def _read(self, cells: Sequence[str], located: str) -> Writer:
        ids = {p: plain_id(cells[p]) for p in self._accounts if not is_placeholder(cells[p])}
        names = {p: plain_name(cells[p]) for p in self._names if not is_placeholder(cells[p])}
        for place, name in list(names.items()):
            if name.startswith("{") and (found := _SAVED_NAME.search(name)):  # A user object, saved as text.
                names[place] = found[1]
                ids.update({place: saved[1]} if (saved := _SAVED_ID.search(name)) else {})
            elif name.startswith("did:"):
                ids[place] = names.pop(place)
        rounded = [cell for cell in (*ids.values(), *names.values()) if is_rounded(cell)]
        names = {place: name for place, name in names.items() if name and not is_rounded(name)}
        has_handle = bool(names) and not self._shared
        ids = {
            p: id
            for p, id in ids.items()
            if not (is_rounded(id) or has_handle and (is_padded(id) or id == "0"))
        }
        if rounded and not (ids or located or has_handle):
            raise self._rounded(rounded[0])
        used = ids or names
        if not (used or located):
            return HIDDEN if any(cells[place] for place in self.places) else NOT_SAID
        place, value = next(iter(used.items()), (0, ""))
        if located not in ("", value):
            self._file.told_apart_by["account address"] = None
        else:
            self._file.told_apart_by[f"column {self._written[place] or place + 1}"] = None
        if value.isdecimal() and len(value) > 16:
            self._long_ids[is_padded(value)] = value
        if not located and (ids or not self._shared):
            for rival in list(used)[1:]:
                for a, b in ((place, rival), (rival, place)):
                    if self._pairs.setdefault((a, b, fold(used[a])), fold(used[b])) != fold(used[b]):
                        raise self._rivals(place, rival)
        return Writer(located or next(iter(ids.values()), ""), next(iter(names.values()), ""), self._shared)

    def _rivals(self, first: int, second: int) -> InputError:
        cause = f"columns {self._written[first]} and {self._written[second]} name different authors"
        return InputError(self._file.source, f"{cause}; choose the writer's with --author-column")

    def _rounded(self, id: str) -> InputError:
        cause = f"the authors' ids have been rounded ({id}), as a spreadsheet does, so people may share one"
        return InputError(self._file.source, f"{cause}; export the original again, with ids as text")
