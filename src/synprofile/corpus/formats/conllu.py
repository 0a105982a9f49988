"""CoNLL-U files as authors. Their trees are read by `synprofile.parsing`."""

import re
from pathlib import Path

from synprofile.corpus.author import Author
from synprofile.corpus.files import InputError, read_text
from synprofile.corpus.posts import clean

_TEXT = re.compile(r"#\s*text\s*=(.*)")
_ID = re.compile(r"([0-9]+)(?:([-.])([0-9]+))?")


def read_conllu(path: Path) -> Author:
    content = read_text(path)
    posts: list[str] = []
    tokens: list[str] = []
    stated, covered = "", 0
    for number, line in enumerate([*content.split("\n"), ""], 1):
        if not line.strip():
            if tokens:
                posts.append(clean(stated or "".join(tokens)))
            stated, tokens, covered = "", [], 0
        elif line.startswith("#"):
            if match := _TEXT.match(line):
                stated = match[1].strip()
        else:
            fields = line.split("\t")
            if len(fields) != 10 or not (match := _ID.fullmatch(fields[0])):
                raise InputError(path, f"line {number} is not CoNLL-U: expected 10 fields between tabs")
            # A multiword token (1-2) stands for its words, and an empty node (1.1) has no text.
            if match[2] != "." and int(match[1]) > covered:
                tokens.append(fields[1] + ("" if "SpaceAfter=No" in fields[9] else " "))
                covered = int(match[3] or match[1])
    return Author(path.stem, posts, source=str(path), conllu=content)
