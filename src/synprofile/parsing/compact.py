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
_UNKNOWN, _ROOT = 1, 3  # Their places in any Stanza vocabulary.
_ROOT_RELATION = RELATIONS.index("root")
_REMEMBERED_TYPES = 1 << 16
_WORDS_AT_ONCE = 4096
"""Bounds the memory of a call, whatever its size."""
_BATCH_CELLS, _BATCH_PADDING = 512, 12

Ints = NDArray[np.int32]


class CompactParser:
    """A bundled parser. `folder` is its language's folder."""

    def __init__(self, folder: Path, lang: str, morphology: bool = False) -> None:
        self.morphology = "none" if morphology else None
        files, digest = _read_checked(folder / "tuned")
        self.name = f"bundled-{lang}-{digest[:12]}-t{tokens.VERSION}"
        self.lang = lang
        words, self._sentences, self._relations = (_session(files[name]) for name in _GRAPHS)
        lexicon = json.loads(gzip.decompress(files[_LEXICON]))
        self._types = _TypeVectors(words, lexicon["words"], lexicon["characters"])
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

        tag, head, rel = np.zeros((3, len(word)), np.int32)
        sizes = np.diff(starts)
        by_size = np.argsort(-sizes, kind="stable")
        blocks = np.flatnonzero(np.diff(np.cumsum(sizes[by_size]) // _WORDS_AT_ONCE)) + 1
        for block in np.split(by_size, blocks) if len(word) else []:
            places, _ = gather(starts, block)
            used, local = np.unique(word[places], return_inverse=True)
            vectors = self._types.vectors([forms[index] for index in used.tolist()])
            tag[places], head[places], rel[places] = self._analyse(vectors, local + 1, sizes[block])

        pairs, pair = np.unique(word.astype(np.int64) * len(TAGS) + tag, return_inverse=True)
        lemmas = []
        for index, tag_index in zip(*(part.tolist() for part in np.divmod(pairs, len(TAGS))), strict=True):
            lower = forms[index].lower()
            lemma = self._lemmas[tag_index].get(lower) or self._usual_lemmas.get(lower, lower)
            lemmas.append(
                strings.setdefault(tokens.shown_lemma(written[index], forms[index], lemma), len(strings))
            )
        morphology = []
        if self.morphology:
            relations = np.array([strings.setdefault(name, len(strings)) for name in RELATIONS], np.int32)
            morphology = [np.full(len(word), strings.setdefault("_", len(strings)), np.int32), relations[rel]]
        return Trees(
            list(strings),
            word,
            np.array(lemmas, np.int32)[pair],
            tag.astype(np.uint8),
            rel.astype(np.uint8),
            head.copy(),
            starts,
            offsets(text_sizes),
            *morphology,
        )

    def _analyse(
        self, vectors: NDArray[np.float32], rows: NDArray[np.intp], sizes: NDArray[np.int64]
    ) -> tuple[NDArray[np.integer], NDArray[np.integer], NDArray[np.integer]]:
        """Tags, heads and relations for sentences of falling size, whose words are `vectors[rows]`."""
        lengths = (sizes + 1).astype(np.int32)
        starts = offsets(lengths)
        is_word = np.ones(starts[-1], bool)
        is_word[starts[:-1]] = False
        rooted = np.zeros(starts[-1], np.intp)
        rooted[is_word] = rows

        tags, states, scored = [], [], []
        for batch in _batches(lengths):
            positions = np.arange(lengths[batch.start])
            inside = positions < lengths[batch, None]
            grid = np.zeros(inside.shape, np.intp)
            grid[inside] = rooted[starts[batch.start] : starts[batch.stop]]
            tag, scores, state = self._sentences.run(
                None, {"vectors": vectors[grid.T], "lengths": lengths[batch]}
            )
            tags.append(tag.T[inside])
            states.append(state.transpose(1, 0, 2)[inside])
            scored.append((scores, lengths[batch]))
        heads, state = best_heads(scored), np.concatenate(states)

        above = np.repeat(starts[:-1], sizes) + heads
        (scores,) = self._relations.run(None, {"dependents": state[is_word], "heads": state[above]})
        scores[:, _ROOT_RELATION] = np.where(heads == 0, np.inf, -np.inf)
        return np.concatenate(tags)[is_word], heads, scores.argmax(1)


class _TypeVectors:
    """The networks' input for each form. It doesn't depend on context, so it is remembered."""

    def __init__(
        self, session: onnxruntime.InferenceSession, words: list[str], characters: list[str]
    ) -> None:
        self._session = session
        self._words = {word: index for index, word in enumerate(words)}
        self._characters = {character: index for index, character in enumerate(characters)}
        root = self._run(np.array([_ROOT], np.int32), np.array([[_ROOT]], np.int32), np.ones(1, np.int32))
        self._table = np.empty((_REMEMBERED_TYPES, root.shape[1]), np.float32)
        self._table[0] = root
        self._rows: dict[str, int] = {}
        self._lock = threading.Lock()

    def vectors(self, forms: list[str]) -> NDArray[np.float32]:
        """The root's vector, then one for each form."""
        with self._lock:
            if len(self._rows) + len(forms) >= len(self._table):
                self._rows.clear()
                if len(forms) >= len(self._table):
                    self._table = np.resize(self._table[:1], (len(forms) + 1, self._table.shape[1]))
            if new := [form for form in dict.fromkeys(forms) if form not in self._rows]:
                self._add(sorted(new, key=len, reverse=True))
            return self._table[[0, *map(self._rows.__getitem__, forms)]]

    def _add(self, forms: list[str]) -> None:
        lengths = np.array([len(form) for form in forms], np.int32)
        words = np.array([self._words.get(form.lower(), _UNKNOWN) for form in forms], np.int32)
        characters = np.zeros((len(forms), lengths[0]), np.int32)
        characters[np.arange(lengths[0]) < lengths[:, None]] = [
            self._characters.get(character, _UNKNOWN) for character in "".join(forms)
        ]
        first = len(self._rows) + 1
        rows = self._table[first : first + len(forms)]
        for batch in _batches(lengths):
            rows[batch] = self._run(words[batch], characters[batch, : lengths[batch.start]], lengths[batch])
        self._rows.update(zip(forms, range(first, first + len(forms)), strict=True))

    def _run(self, words: Ints, characters: Ints, lengths: Ints) -> NDArray[np.float32]:
        inputs = {"words": words, "characters": np.ascontiguousarray(characters.T), "lengths": lengths}
        return self._session.run(None, inputs)[0]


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


def _read_checked(folder: Path) -> tuple[dict[str, bytes], str]:
    """The parser's files, and a digest of them all."""
    path, files = folder / "checksums.json", {}
    try:
        sums = json.loads(path.read_bytes())
        for name in (*_GRAPHS, _LEXICON):
            path = folder / name
            files[name] = path.read_bytes()
            if hashlib.sha256(files[name]).hexdigest() != sums[name]:
                raise ValueError("wrong checksum")
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise ModelError(f"{path}: this parser file is missing or damaged; reinstall synprofile") from error
    return files, hashlib.sha256("".join(sorted(sums.values())).encode()).hexdigest()
