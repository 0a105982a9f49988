"""Trees from CoNLL-U and back."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from synprofile.corpus.formats.conllu import ESCAPES, NEWDOC, paragraphs, split_sentences
from synprofile.errors import SynprofileError
from synprofile.parsing.trees import (
    RELATIONS,
    TAGS,
    Parser,
    Trees,
    full_relation,
    in_cycles,
    offsets,
    relation_index,
    tag_index,
)
from synprofile.parsing.written import Token

_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_READ = ("ID", "FORM", "LEMMA", "UPOS", "FEATS", "HEAD", "DEPREL")
_NO_WORD = 0


def read_conllu(text: str, source: str, *, morphology: bool = False) -> Trees:
    """The file's trees, with a text for each `# newpar`, or for each sentence of a document that has none.

    `source` names the file in errors. With `morphology`, the trees have `feats` and `deprel`.
    """
    table, strings = _Table(text, source), dict[str, int]()

    def add(string: str) -> int:
        return strings.setdefault(string, len(strings))

    word = table.column("FORM", add)
    lemma = table.column("LEMMA", lambda cell: -1 if cell in ("_", "") else add(cell))
    head = table.column("HEAD", lambda cell: -2 if cell == "_" else _number(cell))
    table.refuse(head == -2, "HEAD", "the word has no head; parse the file with `synprofile parse` first")
    outside = (head < 0) | (head > np.repeat(table.sizes, table.sizes))
    table.refuse(outside, "HEAD", "the head {cell!r} is not between 0 and {words}")
    tag = table.column("UPOS", lambda cell: _or_missing(tag_index(cell)))
    table.refuse(tag < 0, "UPOS", "{cell!r} is not a Universal Dependencies part of speech")
    rel = table.column("DEPREL", lambda cell: _or_missing(relation_index(cell)))
    table.refuse(rel < 0, "DEPREL", "{cell!r} is not a Universal Dependencies relation")
    starts = offsets(table.sizes)
    table.refuse(in_cycles(head, starts), "HEAD", "the heads form a cycle, so this is not a tree")
    feats = table.column("FEATS", lambda cell: add(cell or "_")) if morphology else None
    deprel = table.column("DEPREL", lambda cell: add(full_relation(cell))) if morphology else None
    texts = offsets([len(paragraph) for paragraph in paragraphs(table.sentences)])
    lemma = np.where(lemma < 0, word, lemma)
    return Trees(
        list(strings),
        word,
        lemma,
        tag.astype(np.uint8),
        rel.astype(np.uint8),
        head,
        starts,
        texts,
        feats,
        deprel,
    )


def write_conllu(
    trees: Trees,
    document: str | None = None,
    tokens: Sequence[Sequence[Token]] | None = None,
    comments: Sequence[str] = (),
) -> str:
    """CoNLL-U with a paragraph for each text.

    `document` is the document's id, which starts each `sent_id`, and `comments` follow it. With each text's
    `tokens`, the text is kept as written. Without them, it is the words with spaces between.
    """
    forms, analyses = [trees.strings[word] for word in trees.word.tolist()], _analyses(trees)
    starts = trees.sentences.tolist()
    lines = [_newdoc(document), *(f"# {comment}" for comment in comments)] if document and forms else []
    prefix = "_".join(_printable(document).split()) + "-" if document else ""
    for text, (first, last) in enumerate(pairwise(trees.texts.tolist())):
        bounds = starts[first : last + 1]
        written = tokens[text] if tokens else [Token(form, 1, " ") for form in forms[bounds[0] : bounds[-1]]]
        lines += ["# newpar"] * (last > first)
        for number, (start, sentence) in enumerate(_by_sentence(written, bounds, forms), 1):
            stated = "".join([t.form + (" " if t.space.strip(" ") else t.space) for t in sentence])
            lines += [f"# sent_id = {prefix}{text + 1}-{number}", f"# text = {stated.rstrip(' ')}"]
            if sentence[-1] is written[-1]:
                sentence[-1] = sentence[-1]._replace(space=sentence[-1].space or " ")
            lines += _rows(sentence, forms, analyses, start)
            lines.append("")
    return "\n".join(lines) + "\n" if lines else ""


def reparse_conllu(text: str, source: str, parser: Parser, document: str | None = None) -> str:
    """The file with its words parsed anew. Comments, multiword tokens, forms and MISC stay as they are.

    With `document`, the file and each document in it get that id.
    """
    table = _Table(text, source)
    forms = table.cells("FORM")
    trees = parser.parse_words([forms[start:stop] for start, stop in pairwise(offsets(table.sizes).tolist())])
    analyses, lines = iter(_analyses(trees)), list[str]()
    for sentence in table.sentences:
        comments = sentence.comments
        if document:
            comments, marks = NEWDOC.subn(lambda _: _newdoc(document), comments)
            lines += [] if marks or lines else [_newdoc(document)]
        lines += filter(str.strip, comments.split("\n"))
        for row in sentence.rows[:-1].split("\n"):
            id, form, *_, misc = row.split("\t")
            if "-" in id:
                lines.append(row)
            elif "." not in id:  # Empty nodes belong to the enhanced graph, which is not kept.
                lines.append(f"{id}\t{form}\t{next(analyses)}\t{misc}")
        lines.append("")
    return "\n".join(lines) + "\n" if lines else ""


class _Table:
    """A file's words, a column at a time, so that each distinct cell is looked at once."""

    def __init__(self, text: str, source: str) -> None:
        self.sentences, self._source = list(split_sentences(text)), source
        self._firsts = offsets([sentence.size for sentence in self.sentences])
        self._columns = self._read_columns()
        values, cells = self._columns["ID"]
        is_word = np.array([_word_number(value) != _NO_WORD for value in values], bool)
        self._rows = np.flatnonzero(is_word[cells])
        starts = np.searchsorted(self._rows, self._firsts)
        self.sizes = np.diff(starts)
        for sentence in np.flatnonzero(self.sizes == 0)[:1]:
            raise self._error(self._firsts[sentence], "the sentence has no words")
        self._positions = np.arange(len(self._rows)) - np.repeat(starts[:-1], self.sizes) + 1
        misplaced = self.column("ID", _word_number) != self._positions
        self.refuse(misplaced, "ID", "expected word {position}, found {cell!r}")
        self.refuse(self.column("FORM", len) == 0, "FORM", "the word is empty")

    def cells(self, column: str) -> list[str]:
        values, cells = self._columns[column]
        return [values[cell] for cell in cells[self._rows].tolist()]

    def column(self, column: str, code: Callable[[str], int]) -> NDArray[np.int32]:
        """A number for each word. `code` sees only the values that some word has."""
        values, cells = self._columns[column]
        cells, codes = cells[self._rows], np.zeros(len(values), np.int32)
        used = np.flatnonzero(np.bincount(cells))
        codes[used] = [code(values[cell]) for cell in used.tolist()]
        return codes[cells]

    def refuse(self, wrong: NDArray[np.bool_], column: str, cause: str) -> None:
        """Raise an error for the first word that is `wrong`, if any is."""
        for word in np.flatnonzero(wrong)[:1]:
            row, words = self._rows[word], np.repeat(self.sizes, self.sizes)[word]
            cell = self.cells(column)[word]
            raise self._error(row, cause.format(cell=cell, words=words, position=self._positions[word]))

    def _read_columns(self) -> dict[str, tuple[list[str], np.ndarray]]:
        """Each column's distinct values, and each row's place among them."""
        import pyarrow
        from pyarrow import csv

        if not self.sentences:
            return dict.fromkeys(_READ, ([], np.zeros(0, np.int32)))
        rows = b"".join([sentence.rows.encode(errors="replace") for sentence in self.sentences])
        coded = pyarrow.dictionary(pyarrow.int32(), pyarrow.string())
        try:
            table = csv.read_csv(
                pyarrow.BufferReader(rows),
                csv.ReadOptions(column_names=_COLUMNS, use_threads=False, block_size=len(rows)),
                csv.ParseOptions(delimiter="\t", quote_char=False),
                csv.ConvertOptions(column_types=dict.fromkeys(_READ, coded), include_columns=_READ),
            )
        except pyarrow.ArrowInvalid:
            widths = [row.count(b"\t") + 1 for row in rows.split(b"\n")]
            row = next(row for row, width in enumerate(widths) if width != len(_COLUMNS))
            raise self._error(row, f"expected 10 tab-separated columns, found {widths[row]}") from None
        columns = {name: table[name].combine_chunks() for name in _READ}
        return {name: (c.dictionary.to_pylist(), np.from_dlpack(c.indices)) for name, c in columns.items()}

    def _error(self, row: int, cause: str) -> SynprofileError:
        sentence = np.searchsorted(self._firsts, row, "right") - 1
        line = self.sentences[sentence].line + row - self._firsts[sentence]
        return SynprofileError(f"{self._source}: line {line}: {cause}")


def _number(cell: str) -> int:
    return int(cell) if cell.isdecimal() and len(cell) < 10 else -1


def _word_number(cell: str) -> int:
    """_NO_WORD for a multiword range (1-2) or an empty node (1.1), and -1 for what is no id."""
    first, _, second = cell.replace(".", "-").partition("-")
    return _NO_WORD if first.isdecimal() and second.isdecimal() else _number(cell) or -1


def _or_missing(index: int | None) -> int:
    return -1 if index is None else index


def _analyses(trees: Trees) -> list[str]:
    """Each word's columns from LEMMA to DEPS."""

    def named(column: NDArray[np.integer], names: Sequence[str] = trees.strings) -> list[str]:
        return [names[index] for index in column.tolist()]

    columns = (
        named(trees.lemma),
        named(trees.tag, TAGS),
        ["_"] * len(trees) if trees.feats is None else named(trees.feats),
        trees.head.tolist(),
        named(trees.rel, RELATIONS) if trees.deprel is None else named(trees.deprel),
    )
    return [
        f"{lemma}\t{tag}\t_\t{feats}\t{head}\t{relation}\t_"
        for lemma, tag, feats, head, relation in zip(*columns, strict=True)
    ]


def _by_sentence(
    tokens: Sequence[Token], bounds: list[int], forms: list[str]
) -> Iterator[tuple[int, list[Token]]]:
    """Each sentence's first word and its tokens. Where a long sentence was cut inside a token, so is that."""
    left = list(reversed(tokens))
    for start, stop in pairwise(bounds):
        sentence, word = [], start
        while word < stop:
            token = left.pop()
            if (extra := word + token.words - stop) > 0:
                cut = min(len("".join(forms[word:stop])), len(token.form) - 1)
                left.append(Token(token.form[cut:], extra, token.space))
                token = Token(token.form[:cut], stop - word, "")
            sentence.append(token)
            word += token.words
        yield start, sentence


def _rows(tokens: list[Token], forms: list[str], analyses: list[str], start: int) -> Iterator[str]:
    word = start
    for form, words, space in tokens:
        misc = "_" if space == " " else f"SpacesAfter={_escaped(space)}" if space else "SpaceAfter=No"
        if words == 1:
            yield f"{word - start + 1}\t{form}\t{analyses[word]}\t{misc}"
        else:
            yield "\t".join([f"{word - start + 1}-{word - start + words}", form, *"_______", misc])
            for part in range(word, word + words):
                yield f"{part - start + 1}\t{forms[part]}\t{analyses[part]}\t_"
        word += words


def _escaped(space: str) -> str:
    return "".join(
        f"\\{ESCAPES[c]}" if c in ESCAPES else f"\\u{ord(c):04x}" if c <= "\uffff" else f"\\U{ord(c):08x}"
        for c in space
    )


def _newdoc(document: str) -> str:
    return f"# newdoc id = {_printable(document)}"


def _printable(document: str) -> str:
    """An id on one line, without the codes that would steer a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", document).strip()
