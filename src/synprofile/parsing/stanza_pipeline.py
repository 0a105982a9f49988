"""Any Stanza models, through stanza.Pipeline, with all of a call's texts batched together."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import stanza

from synprofile.errors import ModelError
from synprofile.parsing.stanza_folder import StanzaModels, first_line
from synprofile.parsing.trees import (
    RELATIONS,
    TAGS,
    Trees,
    Word,
    build_trees,
    full_relation,
    relation_index,
    tag_index,
)
from synprofile.text import tokens
from synprofile.text.normalise import clean

_WORDS_AT_ONCE = 20_000
"""Stanza makes several objects a word, so larger calls go to it in parts."""


class StanzaParser:
    """Runs on a GPU when there is one, and never downloads."""

    def __init__(self, models: StanzaModels, morphology: bool = False) -> None:
        self.lang = models.lang
        self.morphology = "stanza" if morphology else None
        self.name = f"stanza-{models.lang}-{models.digest()[:12]}-t{tokens.VERSION}"
        analysers = [p for p in models.processors if p not in ("tokenize", "mwt")]
        tokenisers = [p for p in models.processors if p not in analysers]
        self.pipeline = _pipeline(models, ["tokenize", *analysers], tokenize_pretokenized=True)
        self._tokeniser = _pipeline(models, tokenisers) if tokenisers else None

    def parse(self, texts: Sequence[str]) -> Trees:
        return self._trees(self._tokenise(texts))

    def parse_words(self, sentences: Sequence[Sequence[str]]) -> Trees:
        return self._trees([[sentence] if sentence else [] for sentence in sentences])

    def _tokenise(self, texts: Sequence[str]) -> Sequence[Sequence[Sequence[str]]]:
        if self._tokeniser is None:
            return [tokens.tokenise(text, self.lang) for text in texts]
        cleaned = [clean(text) for text in texts]
        documents = iter(self._tokeniser([stanza.Document([], text=text) for text in cleaned if text]))
        return [
            [part for s in next(documents).sentences for part in tokens.bounded([w.text for w in s.words])]
            if text
            else []
            for text in cleaned
        ]

    def _trees(self, texts: Sequence[Sequence[Sequence[str]]]) -> Trees:
        parsed = self._parse([sentence for text in texts for sentence in text])
        return build_trees([[next(parsed) for _ in text] for text in texts], bool(self.morphology))

    def _parse(self, sentences: list[Sequence[str]]) -> Iterator[list[Word]]:
        for part in _parts(sentences):
            with _quiet():
                document = self.pipeline([[tokens.parser_form(token) for token in words] for words in part])
            for words, sentence in zip(part, document.sentences, strict=True):
                yield [_word(token, word) for token, word in zip(words, sentence.words, strict=True)]


def _parts(sentences: list[Sequence[str]]) -> Iterator[list[Sequence[str]]]:
    start = words = 0
    for stop, sentence in enumerate(sentences, 1):
        words += len(sentence)
        if words >= _WORDS_AT_ONCE or stop == len(sentences):
            yield sentences[start:stop]
            start, words = stop, 0


def _word(token: str, word: Any) -> Word:
    tag, relation = tag_index(word.upos or ""), relation_index(word.deprel or "")
    subtype = full_relation(word.deprel or "").partition(":")[2]
    if relation is None or word.head == 0 or RELATIONS[relation] == "root":
        relation, subtype = RELATIONS.index("dep" if word.head else "root"), ""
    lemma = tokens.shown_lemma(token, word.text, word.lemma or word.text)
    tag = TAGS.index("X") if tag is None else tag
    return Word(token, lemma, tag, word.head, relation, word.feats or "_", subtype)


def _pipeline(models: StanzaModels, processors: list[str], **options: bool) -> Any:
    try:
        with _quiet():
            return stanza.Pipeline(
                models.lang,
                dir=str(models.folder),
                processors=",".join(processors),
                download_method=None,
                **options,
            )
    except Exception as error:  # A damaged file can make Torch or Stanza raise nearly anything.
        raise ModelError(
            f"{models.folder / models.lang}: Stanza {stanza.__version__} cannot load these models, "
            f"which are damaged or from another version: {first_line(error)}"
        ) from error


@contextmanager
def _quiet() -> Iterator[None]:
    """Stanza logs to stderr, also about the errors that it then raises."""
    logger = logging.getLogger("stanza")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logger.setLevel(level)
