"""CoNLL-U files as authors and posts. Their trees are read by `synprofile.parsing`.

`# newdoc` starts an author and `# newpar` a post. In a document without `# newpar`, each sentence is a post.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from synprofile.corpus.author import Author
from synprofile.corpus.files import InputError, read_text, stem_of
from synprofile.corpus.posts import clean
from synprofile.errors import Failure

NEWDOC = re.compile(r"^#[ \t]*newdoc\b(?:[ \t]+id[ \t]*=(.*))?.*", re.MULTILINE)
ESCAPES = {" ": "s", "\t": "t", "\n": "n", "\r": "r", "|": "p", "\\": "\\"}
"""How `SpacesAfter` writes characters, after UDPipe. It writes any other as Python does: `\\u00a0`."""

_SENTENCE = re.compile(r"((?:#.*\n|[^\S\n]*\n)*+)((?:(?!#)[^\S\n]*+.++\n)*+)")
_NEWPAR = re.compile(r"^#[ \t]*newpar(?![^ \t\n])", re.MULTILINE)
_TEXT = re.compile(r"^#[ \t]*text[ \t]*=(.*)", re.MULTILINE)
_LANG = re.compile(r"^# meta::lang = ([a-z]{2,3}(?:-[a-z]+)?)$", re.MULTILINE)
_REPOSTS = re.compile(r"^# meta::reposts = ([0-9]{1,9})$", re.MULTILINE)
_FIRST_LINE = re.compile(r"^#line-in-file ([0-9]{1,18})\n", re.MULTILINE)
"""Precedes each part of a file in `Author.conllu`, so that errors name the line of the file."""
_ID = re.compile(r"([0-9]+)(?:([-.])([0-9]+))?")
_SPACES = re.compile(r"SpaceAfter=No|SpacesAfter=([^|]*)")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|U(000[0-9a-fA-F]{5})|(.))")
_ESCAPED = {letter: character for character, letter in ESCAPES.items()}


class Sentence(NamedTuple):
    """A sentence's lines, each with its line feed."""

    comments: str
    """With any blank lines since the sentence before."""
    rows: str
    line: int
    """The number of its first row's line in the file."""
    size: int
    """The number of its rows."""


def read_conllu(path: Path) -> Iterator[Author | Failure]:
    """An author for each document id. A file's only document also goes by the file's name."""
    content, name = read_text(path), stem_of(path)
    documents = _documents(list(split_sentences(content)))
    authors: dict[str, list[Sentence]] = {} if documents else {name: []}
    for number, document in enumerate(documents, 1):
        ids = NEWDOC.findall(document[0].comments)
        unnamed = f"{name}-{number}" if len(documents) > 1 else name
        authors.setdefault(ids and ids[-1].strip() or unnamed, []).extend(document)
    for id, sentences in authors.items():
        try:
            posts = [_post(paragraph, path) for paragraph in paragraphs(sentences)]
        except InputError as error:
            yield error.failure
            continue
        parts = _documents(sentences)
        stated = "".join(part[0].comments for part in parts)
        yield Author(
            id,
            posts,
            reposts=sum(map(int, _REPOSTS.findall(stated))),
            lang=next(iter(_LANG.findall(stated)), None),
            source=str(path) if len(authors) == 1 else f"{path}: {id}",
            conllu=content if len(authors) == 1 else "".join(map(_excerpt, parts)),
            aliases=(name,) if len(authors) == 1 and id != name else (),
        )


def author_comments(author: Author) -> list[str]:
    """What a document's comments must say for the same author to be read back."""
    stated = {"lang": author.lang, "reposts": author.reposts}
    return [f"meta::{name} = {value}" for name, value in stated.items() if value]


def split_sentences(text: str) -> Iterator[Sentence]:
    """The sentences, with their rows unchecked."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\ufeff" in text:  # Files that were joined together have a byte order mark at the start of each.
        text = text.removeprefix("\ufeff").replace("\n\ufeff", "\n")
    line = 1
    for comments, rows in _SENTENCE.findall(text if text.endswith("\n") else text + "\n"):
        if "#line-in-file" in comments and (stated := _FIRST_LINE.search(comments)):
            line, comments = int(stated[1]), comments[stated.end() :]
        line += comments.count("\n")
        if size := rows.count("\n"):
            yield Sentence(comments, rows, line, size)
        line += size


def paragraphs(sentences: Sequence[Sentence]) -> Iterator[Sequence[Sentence]]:
    """The sentences of each post."""
    for document in _documents(sentences):
        marked = _marked(document, "newpar", _NEWPAR)
        yield from _cut(document, marked or range(len(document)))


def _documents(sentences: Sequence[Sentence]) -> list[Sequence[Sentence]]:
    return _cut(sentences, _marked(sentences, "newdoc", NEWDOC))


def _marked(sentences: Sequence[Sentence], word: str, mark: re.Pattern[str]) -> list[int]:
    return [place for place, s in enumerate(sentences) if word in s.comments and mark.search(s.comments)]


def _cut(sentences: Sequence[Sentence], starts: Sequence[int]) -> list[Sequence[Sentence]]:
    spans = zip([0, *starts], [*starts, len(sentences)], strict=True)
    return [sentences[start:stop] for start, stop in spans if start < stop]


def _excerpt(document: Sequence[Sentence]) -> str:
    line = document[0].line - document[0].comments.count("\n")
    return f"#line-in-file {line}\n" + "".join(s.comments + s.rows for s in document) + "\n"


def _post(paragraph: Sequence[Sentence], path: Path) -> str:
    """The text comes from `# text` where it can, since that is quicker, and else from the tokens."""
    parts = []
    for sentence in paragraph:
        stated = _TEXT.search(sentence.comments)
        text = stated[1].strip() if stated else ""
        # The comment can't hold a line break, and doesn't say what follows the sentence.
        if not text or "SpacesAfter" in sentence.rows:
            text = "".join(form + space for form, space in _tokens(sentence, path))
        elif sentence is not paragraph[-1]:
            text += "".join([space for _, space in _tokens(sentence, path)][-1:])
        parts.append(text)
    return clean("".join(parts))


def _tokens(sentence: Sentence, path: Path) -> Iterator[tuple[str, str]]:
    """Each token, and the space after it."""
    covered = 0
    for number, row in enumerate(sentence.rows[:-1].split("\n"), sentence.line):
        fields = row.split("\t")
        if len(fields) != 10 or not (id := _ID.fullmatch(fields[0])):
            raise InputError(path, f"line {number} is not CoNLL-U: expected 10 fields between tabs")
        # A multiword token (1-2) stands for its words, and an empty node (1.1) has no text.
        if id[2] != "." and int(id[1]) > covered:
            spaces = fields[9] != "_" and _SPACES.search(fields[9])
            yield fields[1], _ESCAPE.sub(_unescape, spaces[1] or "") if spaces else " "
            covered = int(id[3] or id[1])


def _unescape(match: re.Match[str]) -> str:
    return _ESCAPED.get(match[3], match[0]) if match[3] else chr(int(match[1] or match[2], 16))
