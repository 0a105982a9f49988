"""From posts to features: tokenising, parsing and counting, for many authors or documents at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np

from synprofile.errors import UnsupportedLanguage
from synprofile.features.family import Family
from synprofile.features.keys import Counts
from synprofile.features.passage import Passage
from synprofile.features.sampling import Text, by_sentence, count_all, sentences_to_parse, unparsed
from synprofile.learning import familiarity
from synprofile.learning.model import LanguageModel, Scores
from synprofile.learning.recipe import Recipe
from synprofile.parsing import load_parser, prepare
from synprofile.parsing.trees import Trees, offsets
from synprofile.profiling.posts import Posts
from synprofile.text.tokens import tokenise

NO_PARSER = "none"
GIVEN_TREES = "CoNLL-U input"
"""These two stand where a model records its parser's name."""


class Sample(NamedTuple):
    """One text's raw features, by the family's name."""

    features: dict[str, Counts]
    length: int
    """In words."""
    posts: int

    @property
    def tokens(self) -> float:
        common = self.features.get(familiarity.COMMON_WORDS)
        return float(common.counts.sum()) if common else 0.0


@dataclass(frozen=True)
class Reader:
    """Reads texts in the way that a recipe asks."""

    recipe: Recipe
    parser: str | None
    """bundled, stanza or a folder; or None for a language that has no parser."""
    cache: bool = False
    extra: Mapping[str, Family] = field(default_factory=dict)
    """Families to count besides the recipe's."""

    @property
    def families(self) -> dict[str, Family]:
        common = {familiarity.COMMON_WORDS: familiarity.FAMILY} if self.recipe.familiarity else {}
        return {**self.recipe.features, **common, **self.extra}

    def parser_name(self, posts: Posts) -> str:
        if posts.trees is not None and self.recipe.needs_trees:
            return GIVEN_TREES
        parsed = self.recipe.needs_trees and self.parser is not None
        return load_parser(str(self.parser), posts.lang).name if parsed else NO_PARSER

    def sample(self, text: Text) -> Sample:
        return Sample(text.count(self.families), text.whole.length, len(text.whole.texts))

    def samples(self, texts: Sequence[Text]) -> list[Sample]:
        """As `sample`, for texts of one language."""
        counts = count_all(texts, self.families)
        return [Sample(own, t.whole.length, len(t.whole.texts)) for own, t in zip(counts, texts, strict=True)]

    def texts(self, batch: Sequence[Posts]) -> list[Text]:
        """The texts of some posts in one language. They are parsed together, as that is faster."""
        if self.cache and len(batch) > 1:  # An entry of the cache then serves any other batch too.
            return [self.texts([posts])[0] for posts in batch]
        raw = [posts for posts in batch if posts.trees is None]
        texts = iter(self._from_raw(raw) if raw else [])
        return [
            next(texts) if posts.trees is None else self._from_trees(posts, posts.trees) for posts in batch
        ]

    def _from_raw(self, batch: list[Posts]) -> list[Text]:
        recipe, lang = self.recipe, batch[0].lang
        if not recipe.needs_trees:
            return [Text(_passage(posts, None)) for posts in batch]
        if self.parser is None:
            return [Text(_passage(p, unparsed([tokenise(text, lang) for text in p.texts]))) for p in batch]
        parser = load_parser(self.parser, lang, cache=self.cache, morphology=recipe.needs_morphology)
        if self.parser != "bundled" or recipe.parsed_words is None:
            trees = parser.parse([text for posts in batch for text in posts.texts])
            parts = _cut(trees, [len(posts.texts) for posts in batch])
            return [self._from_trees(posts, part) for posts, part in zip(batch, parts, strict=True)]

        tokenised = [[tokenise(text, lang) for text in posts.texts] for posts in batch]
        sentences = [list(chain.from_iterable(texts)) for texts in tokenised]
        chosen = [
            [own[place] for place in sentences_to_parse(own, lang, recipe.parsed_words)] for own in sentences
        ]
        parts = _cut(parser.parse_words(list(chain.from_iterable(chosen))), list(map(len, chosen)))
        texts = []
        for posts, tokens, own, part in zip(batch, tokenised, sentences, parts, strict=True):
            if len(part.texts) > len(own):  # All of it was parsed.
                whole = _passage(posts, replace(part, texts=offsets(list(map(len, tokens)))))
                texts.append(Text(whole, whole))
            else:
                texts.append(Text(_passage(posts, unparsed(tokens)), Passage((), lang, part)))
        return texts

    def _from_trees(self, posts: Posts, trees: Trees) -> Text:
        whole, limit = _passage(posts, trees), self.recipe.parsed_words
        if limit is None or len(trees) <= limit:
            return Text(whole, whole)
        words = [trees.strings[word] for word in trees.word.tolist()]
        sentences = [words[start:end] for start, end in pairwise(trees.sentences.tolist())]
        part = by_sentence(trees).select(sentences_to_parse(sentences, posts.lang, limit))
        return Text(whole, Passage((), posts.lang, part))


def score(model: LanguageModel, samples: Sequence[Sample]) -> Scores:
    features = {name: [sample.features[name] for sample in samples] for name in samples[0].features}
    lengths, tokens = np.array([s.length for s in samples]), np.array([s.tokens for s in samples])
    return model.scores(features, lengths, tokens)


@cache
def parser_for(source: str, lang: str) -> str | None:
    """The source, if it has the language."""
    try:
        prepare(source, lang)
    except UnsupportedLanguage:
        return None
    return source


def _passage(posts: Posts, trees: Trees | None) -> Passage:
    return Passage(posts.texts, posts.lang, trees, posts.repost_share)


def _cut(trees: Trees, sizes: list[int]) -> list[Trees]:
    if len(sizes) == 1:
        return [trees]
    return [trees.select(range(start, end)) for start, end in pairwise(accumulate(sizes, initial=0))]
