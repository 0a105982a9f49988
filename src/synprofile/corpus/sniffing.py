"""What a file holds when its name doesn't say: a `.txt` file, standard input, or a dump without extension."""

import re
from pathlib import Path

from synprofile.corpus import fields
from synprofile.corpus.files import InputError, open_text
from synprofile.corpus.formats.whatsapp import is_chat
from synprofile.corpus.options import ReadOptions
from synprofile.corpus.tables import column_name

CHAT = "chat"
_HEAD = 16_000
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"(?:[^"\\\n]|\\.)*"\s*,\s*"')
_XML = re.compile(r"\s*<(?:\?xml |author[ >])")
_CONLLU = re.compile(r"(?:#.*\n|\n)*1(?:-[0-9]+)?(?:\t[^\t\n]+){9}\n")
_QUOTED_CELLS = re.compile(r'"[^"]*"[,;]"|[^\s,;]+[,;][^\s,;]+[,;]\S')


def sniff(path: Path, options: ReadOptions) -> str:
    """The extension that fits the content, or CHAT. It is `.txt` for a tweet a line, and for a bad file."""
    try:
        with open_text(path) as file:
            head = file.read(_HEAD)
    except InputError:
        return ".txt"
    for suffix, start in ((".json", _JSON), (".xml", _XML), (".conllu", _CONLLU)):
        if start.match(head):
            return suffix
    lines = [line for line in head.split("\n")[: -1 if len(head) == _HEAD else None] if line.strip()][:30]
    if is_chat(lines):
        return CHAT
    return ".csv" if _is_table(lines, options) else ".txt"


def _is_table(lines: list[str], options: ReadOptions) -> bool:
    chosen = options.text_column or ""
    if chosen.isdecimal():
        return True
    if len(lines) > 1 and (
        all("\t" in line.strip() for line in lines) or all(map(_QUOTED_CELLS.match, lines))
    ):
        return True
    asked = {column_name(name) for name in (chosen, options.author_column) if name}
    for place, line in enumerate(lines[:5]):
        for separator in filter(line.__contains__, "\t;,|"):
            cells = line.split(separator)
            if max(map(len, cells)) > 60:
                continue
            names = {fields.field_name(cell) for cell in cells}
            keys = names & (fields.TEXT_NAMES | fields.WRITER_NAMES | asked)
            below = lines[place + 1 :]
            fitting = sum(row.count(separator) >= len(cells) - 1 for row in below) * 2 >= len(below) > 0
            # People put a space after a comma, and programs don't.
            if keys and (
                len(keys) > 1 and (below or separator == "\t") or fitting and f"{separator} " not in line
            ):
                return True
    return False
