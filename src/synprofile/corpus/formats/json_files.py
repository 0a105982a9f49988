"""JSON records of any source: finding the posts inside their wrapping, and reading each as a row."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from synprofile.corpus import fields
from synprofile.corpus.attribution import CHOSEN_AUTHOR, EACH_ROW, NOBODY
from synprofile.corpus.candidates import Candidates
from synprofile.corpus.files import InputError
from synprofile.corpus.formats.json_fields import WRAPPERS, FieldFinder, Fields, leaves
from synprofile.corpus.formats.mastodon import outbox_records
from synprofile.corpus.frames import cell
from synprofile.corpus.layout import CHOSEN_TEXT, KEPT, Layout
from synprofile.corpus.posts import LIKE, NAME, OWN, Post
from synprofile.corpus.records import as_list, dig, first_string, read_records
from synprofile.corpus.tables import listed
from synprofile.corpus.writers import NOT_SAID, Input, Record, Writer

_MAX_DEPTH = 200
_MOST_KEYS = 100
_THREAD = ("replies", "comments", "parent")
"""Keys of a post that hold further posts, each with an author of its own."""
_INCLUDES = re.compile(r"users_[0-9]+\.json.*")
"""academictwitteR keeps here what the API sends as `includes`: names, and other people's tweets."""
_NO_WRITER = re.compile(r"(19|20)[0-9]{2}([-_/].*)?|train(ing)?|test|dev|valid(ation)?|page.?[0-9]+")
_NO_KEYS = "has lists without keys, which may be rows or authors; save it as a table with a header"
_PAGES = WRAPPERS.difference(_THREAD)
_NO_POSTS = ("includes", "errors", "meta")


def json_file_records(path: Path, file: Input) -> Iterator[Record]:
    broken: list[int] = []
    values = read_records(path, broken)
    if _INCLUDES.fullmatch(path.name):
        values = ({"includes": value} if dig(value, "users") else value for value in values)
    try:
        yield from RecordReader(file).read(values)
    except InputError:
        if broken and not file.told_apart_by:
            raise InputError(file.source, f"line {broken[0]} is malformed JSON") from None
        raise
    if broken:
        file.strays["malformed lines"] += len(broken)
        damage = f"line {broken[0]} is malformed JSON"
        file.problems.append(f"{damage}; left out {len(broken):,} of its lines and read the others")


class RecordReader:
    """Reads one file's records. Each is a row under a header of its own: the known fields that it has."""

    def __init__(self, file: Input) -> None:
        self._file, options = file, file.options
        chosen = {CHOSEN_TEXT: options.text_column, CHOSEN_AUTHOR: options.author_column}
        self._asked = {option: key for option, key in chosen.items() if key}
        self._asked |= {KEPT.format(key): key for key in options.keep}
        self._finder = FieldFinder(self._asked)
        self._inheritable = fields.WRITER_NAMES | fields.REPOSTER_NAMES | self._asked.keys() - {CHOSEN_TEXT}
        self._layouts: dict[tuple[str, ...], Layout] = {}
        self._candidates = Candidates()
        self._example: Any = None
        self._posts = 0
        self._enclosing: list[dict[str, Any]] = []

    def read(self, values: Iterable[Any]) -> Iterator[Record]:
        file, found, lists = self._file, False, 0
        for value in values:
            lists += _is_row(value)
            if lists > 1:
                raise InputError(file.source, _NO_KEYS)
            for record in self._records(value, {}, 0):
                found = True
                yield record
        keys = listed(key for key, _ in leaves(self._example))
        if not found:
            wanted = file.options.text_column
            cause = f"no record has the key {wanted!r}" if wanted else "no posts found"
            remedy = "name the text with --text-column and its writer with --author-column"
            raise InputError(file.source, f"{cause}{keys and f' (the keys are {keys})'}; {remedy}")
        for option, key in self._asked.items():
            is_word = option == CHOSEN_AUTHOR and key.lower() in (NOBODY, EACH_ROW)
            if self._example is not None and option not in self._finder.written and not is_word:
                raise InputError(file.source, f"no record has the key {key!r}; the keys are {keys}")
        for layout in self._layouts.values():
            layout.attribution.check()
        self._candidates.check(file.source)

    def _records(self, value: Any, around: Fields, depth: int) -> Iterator[Record]:
        """`around` has what the enclosing objects say about the writer."""
        if depth > _MAX_DEPTH:
            raise InputError(self._file.source, f"is nested more than {_MAX_DEPTH} deep")
        if isinstance(value, dict):
            yield from self._object(value, around, depth)
        elif isinstance(value, list):
            for item in value:
                if _is_row(item):
                    raise InputError(self._file.source, _NO_KEYS)
                yield from self._records(item, around, depth + 1)
        elif isinstance(value, str):
            yield self._post(around | {CHOSEN_TEXT if CHOSEN_TEXT in self._asked else "text": value}, {})
        elif value is not None:
            self._file.strays["records that are no post"] += 1

    def _object(self, record: dict[str, Any], around: Fields, depth: int) -> Iterator[Record]:
        found = self._finder.fields(record)
        if around:
            own = not (fields.WRITER_NAMES - {"name"}).isdisjoint(found)
            found = {k: v for k, v in around.items() if not (own and k in fields.WRITER_NAMES)} | found
        if "orderedItems" in record:
            if self._file.options.keep:
                raise InputError(self._file.source, "an outbox has no columns to keep")
            yield from outbox_records(record, self._file)
            return
        layout = self._layout(found)
        if layout.text and (_PAGES.isdisjoint(record) or not self._wraps_posts(record)):
            yield self._post(found, record, layout)
            yield from self._thread(record, depth)
            return
        self._example = self._example or record
        yield from self._names(record)
        if parts := self._parts(record, found, depth):
            self._enclosing.append(record)
            for part, inherited in parts:
                yield from self._records(part, inherited, depth + 1)
            self._enclosing.pop()
            return
        writer, post = layout.record(list(found.values()))
        if isinstance(record.get("like"), dict):
            yield NOT_SAID, Post("", LIKE)
        elif post.kind != OWN:
            yield writer, post
        elif writer.account and writer.name and not writer.shared:
            self._file.strays["records that are no post"] += 1
            yield writer, Post("", NAME, time=post.time)
        elif "includes" not in record:
            self._file.strays["records that are no post"] += 1

    def _wraps_posts(self, record: dict[str, Any]) -> bool:
        """Whether an object with a text of its own, such as `"message": "ok"`, is a page of posts."""
        firsts = (item for key in _PAGES.intersection(record) for item in as_list(record[key])[:1])
        return any(isinstance(item, dict) and self._layout(self._finder.fields(item)).text for item in firsts)

    def _layout(self, found: Fields) -> Layout:
        if (layout := self._layouts.get(names := tuple(found))) is None:
            written = [self._finder.written.get(name, name) for name in names]
            places = {name: place for place, name in enumerate(names)}
            layout = self._layouts[names] = Layout(places, written, self._file)
        return layout

    def _post(self, found: Fields, record: dict[str, Any], layout: Layout | None = None) -> Record:
        layout, file = layout or self._layout(found), self._file
        writer, post = layout.record(list(found.values()))
        self._posts += 1
        if self._posts == 1:
            self._example = record
        if not (layout.attribution.is_sure or file.options.author_column or file.owner_known):
            outer = [
                (key, cell(value))
                for wrapper in self._enclosing
                for key, value in islice(wrapper.items(), _MOST_KEYS)
                if isinstance(value, str | int)
            ]
            cells = [(key, value) for key, value in (*outer, *leaves(record)) if value != post.text]
            self._candidates.see(cells, post.text, writer is not NOT_SAID)
        elif writer is NOT_SAID and (file.options.author_column or "").lower() == EACH_ROW:
            file.told_apart_by[EACH_ROW] = None
            writer = Writer(f"{file.source} {self._posts}", str(self._posts), shared=True)
        return writer, post

    def _thread(self, record: dict[str, Any], depth: int) -> Iterator[Record]:
        for key in _THREAD:
            if isinstance(others := record.get(key), dict | list):
                objects = [other for other in as_list(others) if isinstance(other, dict)]
                for writer, post in self._records(objects, {}, depth + 1):
                    if writer is NOT_SAID:
                        self._file.strays["replies that name no author"] += 1
                    else:
                        yield writer, post

    def _names(self, page: dict[str, Any]) -> Iterator[Record]:
        """The API's `includes` have the accounts' handles, and the posts that are quoted or answered."""
        for key in ("tweets", "posts"):
            self._file.strays["posts that are only referred to"] += len(as_list(dig(page, "includes", key)))
        for user in as_list(dig(page, "includes", "users")) + as_list(page.get("users")):
            id, handle = first_string(user, "id_str", "id"), first_string(user, "username", "screen_name")
            if id and handle:
                yield Writer(id, handle), Post("", NAME)

    def _parts(self, record: dict[str, Any], found: Fields, depth: int) -> list[tuple[Any, Fields]]:
        """What an object without text wraps, each with the fields that hold for it."""
        inherited = {name: value for name, value in found.items() if name in self._inheritable}
        if depth == 0 and (rows := _as_rows(record)):
            return [(rows, {})]
        if "type" in record or "chats" in record:
            inherited.pop("name", None)  # It is a chat's, or a collection's.
        parts = [
            (value, {} if key in _THREAD else inherited)
            for key, value in record.items()
            if isinstance(value, list | dict) and self._finder.holds_posts(key, value)
        ]
        if parts or depth or not record or not record.keys().isdisjoint(_NO_POSTS):
            return parts
        if not all(isinstance(value, list | dict) for value in record.values()):
            return [(v, inherited) for v in record.values() if isinstance(v, list) and dict in map(type, v)]
        for key, value in record.items():  # Posts by their id, or lists of them by their writer.
            is_list = isinstance(value, list) or not value.keys().isdisjoint(WRAPPERS)
            by_writer = is_list and len(record) > 1 and not _NO_WRITER.fullmatch(key)
            self._finder.written.setdefault("person", "names (the object's keys)")
            parts.append((value, {"person": key} if by_writer else {}))
        return parts


def _is_row(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(cell, str) for cell in value)


def _as_rows(record: dict[str, Any]) -> list[dict[str, Any]]:
    """The rows of a table that pandas has saved by column, as it does by default, or as `split`."""
    header, data = record.get("columns"), record.get("data")
    if isinstance(header, list) and isinstance(data, list) and all(isinstance(row, list) for row in data):
        return [dict(zip(map(str, header), row, strict=False)) for row in data]
    columns = {key: dict(enumerate(v)) if isinstance(v, list) else v for key, v in record.items()}
    first = next(iter(columns.values()), None)
    if not isinstance(first, dict) or not all(str(row).isdecimal() for row in first) or len(columns) < 2:
        return []
    if not all(isinstance(column, dict) and column.keys() == first.keys() for column in columns.values()):
        return []
    texts = [column for key, column in columns.items() if fields.field_name(key) in fields.TEXT_NAMES]
    if not any(isinstance(cell, str) for column in texts for cell in column.values()):
        return []
    return [{key: column[row] for key, column in columns.items()} for row in first]
