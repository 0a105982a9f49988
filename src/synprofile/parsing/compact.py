"""The tuned path: the bundled Stanza networks from arrays to arrays, on one thread of ONNX Runtime.

Every word's arithmetic is the same whatever else is in its batch, so its tree is too.
"""

import gzip
import hashlib
import json
import os
import threading
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from synprofile.errors import ModelError
from synprofile.parsing.decoding import best_heads
from synprofile.parsing.trees import RELATIONS, TAGS, Trees, gather, offsets
from synprofile.text import tokens

# ONNX Runtime's official builds report to Microsoft unless this is set before they load.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime  # noqa: E402

_GRAPHS = ("words.onnx", "sentences.onnx", "relations.onnx")
_LEXICON = "lexicon.json.gz"
_MORPHOLOGY = ("words.onnx.gz", "sentences.onnx.gz", "subtypes.onnx.gz", "classes.json.gz")
_UNKNOWN, _ROOT = 1, 3  # Their places in any Stanza vocabulary.
_ROOT_RELATION = RELATIONS.index("root")
_REMEMBERED_TYPES = 1 << 16
_WORDS_AT_ONCE = 4096
"""Bounds the memory of a call, whatever its size."""
_BATCH_CELLS, _BATCH_PADDING = 512, 12

Ints = NDArray[np.int32]
Floats = NDArray[np.float32]


class CompactParser:
    """A bundled parser. `folder` is its language's folder."""

    def __init__(self, folder: Path, lang: str, morphology: bool = False) -> None:
        (words, sentences, relations, stored), digest = _read_checked(folder / "tuned", (*_GRAPHS, _LEXICON))
        self.name = f"bundled-{lang}-{digest}-t{tokens.VERSION}"
        self.lang = lang
        self.morphology: str | None = None
        self._classes: list[list[str]] = []
        if morphology:
            added, self.morphology = _read_checked(folder / "morphology", _MORPHOLOGY)
            # ONNX graphs that are joined are read as one, so these add inputs and outputs to the parser's.
            words, sentences, self._subtypes = words + added[0], sentences + added[1], _session(added[2])
            self._classes = [json.loads(added[3])[name] for name in ("feats", "deprels")]
        self._sentences, self._relations = _session(sentences), _session(relations)
        lexicon = json.loads(stored)
        self._types = _TypeVectors(_session(words), lexicon["words"], lexicon["characters"])
        self._usual_lemmas: dict[str, str] = lexicon["lemmas"]["*"]
        self._lemmas: list[dict[str, str]] = [lexicon["lemmas"][tag] for tag in TAGS]

    def parse(self, texts: Sequence[str]) -> Trees:
        split = [tokens.tokenise(text, self.lang) for text in texts]
        return self._trees(list(chain.from_iterable(split)), [len(text) for text in split])

    def tokens(self, texts: Sequence[str]) -> list[list[tuple[str, int]]]:
        return [tokens.surface_tokens(text, self.lang) for text in texts]

    def parse_words(self, sentences: Sequence[Sequence[str]]) -> Trees:
        return self._trees([s for s in sentences if s], [1 if s else 0 for s in sentences])

    def _trees(self, sentences: Sequence[Sequence[str]], text_sizes: list[int]) -> Trees:
        flat = list(chain.from_iterable(sentences))
        strings = {token: index for index, token in enumerate(dict.fromkeys(flat))}
        written = list(strings)
        forms = list(map(tokens.parser_form, written))
        word = np.fromiter(map(strings.__getitem__, flat), np.int32, len(flat))
        starts = offsets([len(sentence) for sentence in sentences])

        columns = np.zeros((3 + len(self._classes), len(word)), np.int32)
        sizes = np.diff(starts)
        by_size = np.argsort(-sizes, kind="stable")
        blocks = np.flatnonzero(np.diff(np.cumsum(sizes[by_size]) // _WORDS_AT_ONCE)) + 1
        for block in np.split(by_size, blocks) if len(word) else []:
            places, _ = gather(starts, block)
            used, local = np.unique(word[places], return_inverse=True)
            vectors = self._types.vectors([forms[index] for index in used.tolist()])
            columns[:, places] = self._analyse(vectors, local + 1, sizes[block])
        tag, head, rel, *morphology = columns

        pairs, pair = np.unique(word.astype(np.int64) * len(TAGS) + tag, return_inverse=True)
        lemmas = []
        for index, tag_index in zip(*(part.tolist() for part in np.divmod(pairs, len(TAGS))), strict=True):
            lower = forms[index].lower()
            lemma = self._lemmas[tag_index].get(lower) or self._usual_lemmas.get(lower, lower)
            lemmas.append(
                strings.setdefault(tokens.shown_lemma(written[index], forms[index], lemma), len(strings))
            )
        for column, names in zip(morphology, self._classes, strict=True):
            used, local = np.unique(column, return_inverse=True)
            column[:] = np.array([strings.setdefault(names[i], len(strings)) for i in used.tolist()])[local]
        return Trees(
            list(strings),
            word,
            np.array(lemmas, np.int32)[pair],
            tag.astype(np.uint8),
            rel.astype(np.uint8),
            head,
            starts,
            offsets(text_sizes),
            *morphology,
        )

    def _analyse(
        self, vectors: list[Floats], rows: NDArray[np.intp], sizes: NDArray[np.int64]
    ) -> list[NDArray[np.integer]]:
        """Tags, heads and relations for sentences of falling size, whose words are `rows` of the vectors.

        With morphology, the classes of the features and of the full relations follow.
        """
        lengths = (sizes + 1).astype(np.int32)
        starts = offsets(lengths)
        is_word = np.ones(starts[-1], bool)
        is_word[starts[:-1]] = False
        rooted = np.zeros(starts[-1], np.intp)
        rooted[is_word] = rows

        by_word, scored = [], []
        for batch in _batches(lengths):
            positions = np.arange(lengths[batch.start])
            inside = positions < lengths[batch, None]
            grid = np.zeros(inside.shape, np.intp)
            grid[inside] = rooted[starts[batch.start] : starts[batch.stop]]
            inputs = {name: table[grid.T] for name, table in zip(("vectors", "added"), vectors, strict=False)}
            tag, scores, state, *added = self._sentences.run(None, inputs | {"lengths": lengths[batch]})
            if added:
                added[0] = added[0].argmax(
                    2
                )  # The features' scores. NumPy does this faster than the runtime.
            by_word.append([output.swapaxes(0, 1)[inside] for output in (tag, state, *added)])
            scored.append((scores, lengths[batch]))
        tags, state, *morphology = map(np.concatenate, zip(*by_word, strict=True))
        heads = best_heads(scored)

        above = np.repeat(starts[:-1], sizes) + heads
        (scores,) = self._relations.run(None, {"dependents": state[is_word], "heads": state[above]})
        scores[:, _ROOT_RELATION] = np.where(heads == 0, np.inf, -np.inf)
        columns = [tags[is_word], heads, scores.argmax(1)]
        if morphology:
            feats, (dependents, governors) = morphology[0], np.hsplit(morphology[1], 2)
            arcs = {"dependents": dependents[is_word], "heads": governors[above], "relations": columns[2]}
            columns += [feats[is_word], *self._subtypes.run(None, arcs)]
        return columns


class _TypeVectors:
    """The networks' input for each form. It doesn't depend on context, so it is remembered."""

    def __init__(
        self, session: onnxruntime.InferenceSession, words: list[str], characters: list[str]
    ) -> None:
        self._session = session
        self._words = {word: index for index, word in enumerate(words)}
        self._characters = {character: index for index, character in enumerate(characters)}
        root = self._run(np.array([_ROOT], np.int32), np.array([[_ROOT]], np.int32), np.ones(1, np.int32))
        self._root = root
        self._make_tables(_REMEMBERED_TYPES)
        self._rows: dict[str, int] = {}
        self._lock = threading.Lock()

    def vectors(self, forms: list[str]) -> list[Floats]:
        """For each of the graph's outputs, the root's vector and then one for each form."""
        with self._lock:
            if len(self._rows) + len(forms) >= len(self._tables[0]):
                self._rows.clear()
                if len(forms) >= len(self._tables[0]):
                    self._make_tables(len(forms) + 1)
            if new := [form for form in dict.fromkeys(forms) if form not in self._rows]:
                self._add(sorted(new, key=len, reverse=True))
            rows = np.array([0, *map(self._rows.__getitem__, forms)])
            return [table[rows] for table in self._tables]

    def _make_tables(self, size: int) -> None:
        self._tables = [np.empty((size, root.shape[1]), np.float32) for root in self._root]
        for table, root in zip(self._tables, self._root, strict=True):
            table[0] = root

    def _add(self, forms: list[str]) -> None:
        lengths = np.array([len(form) for form in forms], np.int32)
        words = np.array([self._words.get(form.lower(), _UNKNOWN) for form in forms], np.int32)
        characters = np.zeros((len(forms), lengths[0]), np.int32)
        characters[np.arange(lengths[0]) < lengths[:, None]] = [
            self._characters.get(character, _UNKNOWN) for character in "".join(forms)
        ]
        first = len(self._rows) + 1
        for batch in _batches(lengths):
            outputs = self._run(words[batch], characters[batch, : lengths[batch.start]], lengths[batch])
            for table, output in zip(self._tables, outputs, strict=True):
                table[first + batch.start : first + batch.stop] = output
        self._rows.update(zip(forms, range(first, first + len(forms)), strict=True))

    def _run(self, words: Ints, characters: Ints, lengths: Ints) -> list[Floats]:
        inputs = {"words": words, "characters": np.ascontiguousarray(characters.T), "lengths": lengths}
        return self._session.run(None, inputs)


def _batches(lengths: Ints) -> Iterator[slice]:
    """Runs of falling lengths that fit the processor's cache and waste little on padding."""
    start = padding = 0
    values = lengths.tolist()
    for index, length in enumerate(values):
        padding += values[start] - length
        if index > start and (padding > _BATCH_PADDING or (index - start) * values[start] >= _BATCH_CELLS):
            yield slice(start, index)
            start, padding = index, 0
    yield slice(start, len(values))


def _session(graph: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # It keeps a plan for each shape, and shapes seldom recur.
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _read_checked(folder: Path, names: Sequence[str]) -> tuple[list[bytes], str]:
    """The files' contents, unpacked, and a digest of them all."""
    path, contents = folder / "checksums.json", []
    try:
        sums = json.loads(path.read_bytes())
        for name in names:
            path = folder / name
            content = path.read_bytes()
            if hashlib.sha256(content).hexdigest() != sums[name]:
                raise ValueError("wrong checksum")
            contents.append(gzip.decompress(content) if name.endswith(".gz") else content)
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise ModelError(f"{path}: this parser file is missing or damaged; reinstall synprofile") from error
    return contents, hashlib.sha256("".join(sorted(sums.values())).encode()).hexdigest()[:12]
