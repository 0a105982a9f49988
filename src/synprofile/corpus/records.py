"""JSON and JSON Lines files, and reaching into records whose shape can't be trusted."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec

from synprofile.corpus.files import InputError, lines_of, open_text, read_text
from synprofile.corpus.frames import cell
from synprofile.corpus.tables import Row, Table, column_name

RECORD_SUFFIXES = (".json", ".jsonl", ".ndjson")


def _decode(text: str) -> Any:
    """msgspec is the faster; `json` also takes NaN and half an emoji, which scripts write."""
    try:
        return msgspec.json.decode(text)
    except ValueError:
        return json.loads(text)


def parse_json(text: str, source: object) -> Any:
    try:
        return _decode(text)
    except (ValueError, RecursionError) as error:
        raise InputError(source, f"malformed JSON: {error}") from None


def read_records(path: Path, broken_lines: list[int]) -> Iterator[Any]:
    """The file's value, or its value on each line. Lines that aren't JSON are added to `broken_lines`."""
    with open_text(path) as file:
        lines = ((number, line) for number, line in enumerate(lines_of(file, path), 1) if not line.isspace())
        first, second = next(lines, None), next(lines, None)
        if not first:
            raise InputError(path, "the file is empty")
        if not second or not (_is_whole(first[1]) or _is_whole(second[1]) and first[1].lstrip()[0] != "["):
            yield parse_json(read_text(path), path)
            return
        for number, line in chain([first, second], lines):
            try:
                yield _decode(line.lstrip("\ufeff"))
            except (ValueError, RecursionError):
                broken_lines.append(number)


def records_table(path: Path) -> Table:
    """Flat records as a table, whose lines count them from 1."""
    broken: list[int] = []
    records = [record for value in read_records(path, broken) for record in as_list(value)]
    if broken:
        raise InputError(path, f"line {broken[0]} is malformed JSON")
    if not all(isinstance(record, dict) for record in records):
        raise InputError(path, "not a list of JSON objects")
    header = list(dict.fromkeys(chain.from_iterable(records)))
    rows = (Row(line, [cell(record.get(key)) for key in header]) for line, record in enumerate(records, 1))
    return Table(list(map(column_name, header)), rows, header)


def _is_whole(line: str) -> bool:
    return line.strip()[0] + line.strip()[-1] in ("{}", "[]", '""') and not line[0].isspace()


def dig(record: Any, *keys: str) -> Any:
    """`record[key][key]...`, or None where the way ends."""
    for key in keys:
        record = record.get(key) if isinstance(record, dict) else None
    return record


def first_string(record: Any, *paths: str) -> str | None:
    """The first string, or whole number, that is found at one of the dotted paths."""
    for path in paths:
        value = dig(record, path) if "." not in path else dig(record, *path.split(".")) or dig(record, path)
        if isinstance(value, str):
            return value
        if type(value) is int or isinstance(value, float) and value.is_integer():
            return str(int(value))
    return None


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def seconds_of(time: str) -> float | None:
    """For `2023-05-01T10:00:00.000Z`, `Mon May 01 10:00:00 +0000 2023`, or seconds or less since 1970."""
    try:
        if time.replace(".", "").isdecimal() and (digits := len(time.partition(".")[0])) > 8:
            return float(time) / 10 ** max(digits - 10, 0)
        moment = datetime.fromisoformat(time) if time[:1].isdigit() else parsedate_to_datetime(time)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None
