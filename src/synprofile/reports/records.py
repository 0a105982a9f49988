"""Very many flat records as JSON, a record a line."""

from collections.abc import Iterable, Sequence
from typing import TextIO

import msgspec


def write_json(names: Sequence[str], rows: Iterable[Sequence[object]], file: TextIO) -> None:
    encode, before = msgspec.json.Encoder().encode, "[\n"
    for row in rows:
        file.write(before + encode(dict(zip(names, row, strict=True))).decode())
        before = ",\n"
    file.write("[]\n" if before == "[\n" else "\n]\n")
