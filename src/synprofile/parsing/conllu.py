"""Reading and writing CoNLL-U."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from synprofile.errors import SynprofileError
from synprofile.parsing.trees import (
    RELATIONS,
    TAGS,
    Parser,
    Trees,
    Word,
    build_trees,
    full_relation,
    relation_index,
    tag_index,
)


@dataclass
class _Sentence:
    lines: list[str] = field(default_factory=list)
    """Comments, multiword ranges and words. Empty nodes are left out."""
    words: list[tuple[int, int, list[str]]] = field(default_factory=list)
    """Each word's line number in the file, its place in `lines`, and its ten columns."""


def read_conllu(text: str, source: str, *, morphology: bool = False) -> Trees:
    """The file's trees, one text a sentence. `source` names the file in errors."""
    return build_trees([[_tree(sentence, source)] for sentence in _sentences(text, source)], morphology)


def write_conllu(trees: Trees, document: str | None = None) -> str:
    """CoNLL-U with a paragraph for each text. `document` is the document's id and starts each `sent_id`."""
    rows = _rows(trees)
    sentences, texts = trees.sentences.tolist(), trees.texts.tolist()
    document = document and "_".join(document.split())
    lines = [f"# newdoc id = {document}"] if document and rows else []
    for text, (first, last) in enumerate(zip(texts, texts[1:], strict=False), 1):
        for sentence in range(first, last):
            words = rows[sentences[sentence] : sentences[sentence + 1]]
            if sentence == first:
                lines.append("# newpar")
            lines.append(f"# sent_id = {document + '-' if document else ''}{text}-{sentence - first + 1}")
            lines.append("# text = " + " ".join(word[0] for word in words))
            lines.extend(
                f"{position}\t{form}\t{analysis}\t_" for position, (form, analysis) in enumerate(words, 1)
            )
            lines.append("")
    return "\n".join(lines) + "\n" if lines else ""


def reparse_conllu(text: str, source: str, parser: Parser) -> str:
    """The file with its words parsed anew. Comments, multiword tokens, forms and MISC stay as they are."""
    sentences = list(_sentences(text, source))
    rows = iter(_rows(parser.parse_words([[columns[1] for _, _, columns in s.words] for s in sentences])))
    for sentence in sentences:
        for _, place, columns in sentence.words:
            sentence.lines[place] = f"{columns[0]}\t{columns[1]}\t{next(rows)[1]}\t{columns[9]}"
    return "".join("\n".join(sentence.lines) + "\n\n" for sentence in sentences)


def _rows(trees: Trees) -> list[tuple[str, str]]:
    """Each word's form, and its columns from LEMMA to DEPS."""
    strings = trees.strings
    columns = (trees.word, trees.lemma, trees.tag, trees.head, trees.rel)
    return [
        (strings[word], f"{strings[lemma]}\t{TAGS[tag]}\t_\t_\t{head}\t{RELATIONS[rel]}\t_")
        for word, lemma, tag, head, rel in zip(*(column.tolist() for column in columns), strict=True)
    ]


def _sentences(text: str, source: str) -> Iterator[_Sentence]:
    sentence = _Sentence()
    # Not splitlines(): a form may hold a character that it would split at.
    for number, line in enumerate(text.removeprefix("\ufeff").split("\n"), 1):
        line = line.rstrip("\r")
        if not line.strip():
            if sentence.words:
                yield sentence
                sentence = _Sentence()
            continue
        if line[0] != "#":
            columns = line.split("\t")
            if len(columns) != 10:
                raise _error(source, number, f"expected 10 tab-separated columns, found {len(columns)}")
            if columns[0] == str(len(sentence.words) + 1):
                if not columns[1]:
                    raise _error(source, number, "the word is empty")
                sentence.words.append((number, len(sentence.lines), columns))
            elif _is_pair(columns[0], "."):
                continue
            elif not _is_pair(columns[0], "-"):
                raise _error(source, number, f"expected word {len(sentence.words) + 1}, found {columns[0]!r}")
        sentence.lines.append(line)
    if sentence.words:
        yield sentence


def _is_pair(identifier: str, separator: str) -> bool:
    first, _, second = identifier.partition(separator)
    return first.isdecimal() and second.isdecimal()


def _tree(sentence: _Sentence, source: str) -> list[Word]:
    words = []
    for number, _, (_, form, lemma, tag, _, feats, head, relation, _, _) in sentence.words:
        if head == "_":
            raise _error(source, number, "the word has no head; parse the file with `synprofile parse` first")
        if not (head.isdecimal() and len(head) < 10 and int(head) <= len(sentence.words)):
            raise _error(source, number, f"the head {head!r} is not between 0 and {len(sentence.words)}")
        if (tag_at := tag_index(tag)) is None:
            raise _error(source, number, f"{tag!r} is not a Universal Dependencies part of speech")
        if (relation_at := relation_index(relation)) is None:
            raise _error(source, number, f"{relation!r} is not a Universal Dependencies relation")
        lemma, subtype = form if lemma in ("_", "") else lemma, full_relation(relation).partition(":")[2]
        words.append(Word(form, lemma, tag_at, int(head), relation_at, feats or "_", subtype))
    if (stray := _in_cycle([word.head for word in words])) is not None:
        raise _error(source, sentence.words[stray - 1][0], "the heads form a cycle, so this is not a tree")
    return words


def _in_cycle(heads: Sequence[int]) -> int | None:
    """The position of a word that is its own ancestor, if there is one."""
    reached_from = [-1] + [0] * len(heads)
    for start in range(1, len(heads) + 1):
        word = start
        while not reached_from[word]:
            reached_from[word] = start
            word = heads[word - 1]
        if reached_from[word] == start:
            return word
    return None


def _error(source: str, line: int, cause: str) -> SynprofileError:
    return SynprofileError(f"{source}: line {line}: {cause}")
