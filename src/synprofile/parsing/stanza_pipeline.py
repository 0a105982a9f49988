"""Any Stanza models, through stanza.Pipeline, with all of a call's texts batched together."""

import logging
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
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
from synprofile.text.normalise import EMOJI_PATTERN, LINK_PATTERN, MENTION_PATTERN, clean, mask

_WORDS_AT_ONCE = 20_000
"""Stanza makes several objects a word, so larger calls go to it in parts."""
_LONGEST_WORD = 200
"""The most characters of a word that a network sees. A batch is padded to its longest word."""
_WHOLE = re.compile(f"{LINK_PATTERN}|{MENTION_PATTERN}|{EMOJI_PATTERN}")

_Sentence = list[tuple[str, list[str]]]
"""Each token, and its words."""


class StanzaParser:
    """Runs on a GPU when there is one, and never downloads."""

    def __init__(self, models: StanzaModels, morphology: bool = False) -> None:
        self.lang = models.lang
        trees, weights = models.digests()
        self.morphology = weights if morphology else None
        self._plain_forms = models.plain_forms
        analysers = [p for p in models.processors if p not in ("tokenize", "mwt")]
        tokenisers = [p for p in models.processors if p not in analysers]
        self.pipeline = _pipeline(models, ["tokenize", *analysers], tokenize_pretokenized=True)
        self._tokeniser: Any = _pipeline(models, tokenisers) if tokenisers else None
        written = "" if self._plain_forms and not tokenisers else "-written"
        self.name = f"stanza-{models.lang}-{trees}-t{tokens.VERSION}{written}"

    def parse(self, texts: Sequence[str]) -> Trees:
        if self._tokeniser is None:
            return self._trees([tokens.tokenise(text, self.lang) for text in texts])
        split = [[[w for _, words in s for w in words] for s in text] for text in self._tokenise(texts)]
        return self._trees([[part for words in text for part in tokens.bounded(words)] for text in split])

    def tokens(self, texts: Sequence[str]) -> list[list[tuple[str, int]]]:
        if self._tokeniser is None:
            return [tokens.surface_tokens(text, self.lang) for text in texts]
        return [[(token, len(words)) for s in text for token, words in s] for text in self._tokenise(texts)]

    def parse_words(self, sentences: Sequence[Sequence[str]]) -> Trees:
        return self._trees([[sentence] if sentence else [] for sentence in sentences])

    def _tokenise(self, texts: Sequence[str]) -> list[list[_Sentence]]:
        cleaned = [clean(text) for text in texts]
        with _quiet():
            documents = iter(self._tokeniser([stanza.Document([], text=text) for text in cleaned if text]))
        return [_sentences(text, next(documents)) if text else [] for text in cleaned]

    def _trees(self, texts: Sequence[Sequence[Sequence[str]]]) -> Trees:
        parsed = self._parse([sentence for text in texts for sentence in text])
        return build_trees([[next(parsed) for _ in text] for text in texts], bool(self.morphology))

    def _parse(self, sentences: list[Sequence[str]]) -> Iterator[list[Word]]:
        for part in _parts(sentences):
            with _quiet():
                document = self.pipeline([list(map(self._form, words)) for words in part])
            for words, sentence in zip(part, document.sentences, strict=True):
                yield [self._word(token, word) for token, word in zip(words, sentence.words, strict=True)]

    def _form(self, token: str) -> str:
        return tokens.parser_form(token) if self._plain_forms else mask(token)[:_LONGEST_WORD]

    def _word(self, token: str, word: Any) -> Word:
        tag, relation = tag_index(word.upos or ""), relation_index(word.deprel or "")
        subtype = full_relation(word.deprel or "").partition(":")[2]
        if relation is None or word.head == 0 or RELATIONS[relation] == "root":
            relation, subtype = RELATIONS.index("dep" if word.head else "root"), ""
        lemma = word.lemma or word.text
        lemma = tokens.shown_lemma(token, word.text, lemma) if self._plain_forms else lemma
        tag = TAGS.index("X") if tag is None else tag
        return Word(token, lemma, tag, word.head, relation, word.feats or "_", subtype)


def _sentences(text: str, document: Any) -> list[_Sentence]:
    """Stanza's tokens, cut anew so that each link, mention and emoji is one, and no sentence ends in it."""
    multiword = {
        (token.start_char, token.text): [word.text for word in token.words]
        for token in document.iter_tokens()
        if len(token.words) > 1
    }
    firsts = {sentence.tokens[0].start_char for sentence in document.sentences}
    cuts = {0, len(text), *(token.start_char for token in document.iter_tokens())}
    for match in _WHOLE.finditer(text):
        cuts.difference_update(range(*match.span()))
        cuts.update(match.span())
    sentences: list[_Sentence] = []
    for start, stop in pairwise(sorted(cuts)):
        if token := " ".join(text[start:stop].split()):
            if start in firsts or not sentences:
                sentences.append([])
            sentences[-1].append((token, multiword.get((start, token), [token])))
    return sentences


def _parts(sentences: list[Sequence[str]]) -> Iterator[list[Sequence[str]]]:
    start = words = 0
    for stop, sentence in enumerate(sentences, 1):
        words += len(sentence)
        if words >= _WORDS_AT_ONCE or stop == len(sentences):
            yield sentences[start:stop]
            start, words = stop, 0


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
