"""Parsing only as much of a text as its syntactic features need."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain

import numpy as np

from synprofile.features.family import Family
from synprofile.features.keys import Counts
from synprofile.features.passage import Column, Passage
from synprofile.lang import rules_of
from synprofile.parsing.trees import Trees, offsets


@dataclass(frozen=True)
class Text:
    """An author's posts, or a document, as the feature families read them."""

    whole: Passage
    """All of it. Its trees may have words and sentences, and nothing else."""
    parsed: Passage | None = None
    """The sentences that were parsed, if any were."""

    def view(self, family: Family) -> Passage | None:
        return self.parsed if family.needs_parser else self.whole

    def count(self, families: Mapping[str, Family]) -> dict[str, Counts]:
        """A family that needs a parser finds nothing in a text that had none."""
        text = self.bare()
        return {
            name: Counts.of([]) if (view := text.view(family)) is None else family.count(view)
            for name, family in families.items()
        }

    def bare(self) -> "Text":
        """The same text without what was computed from it."""
        whole = self.whole.bare()
        return Text(whole, whole if self.parsed is self.whole else self.parsed and self.parsed.bare())


def unparsed(texts: Sequence[Sequence[Sequence[str]]]) -> Trees:
    """Trees that hold only the words of some tokenised texts."""
    sentences = list(chain.from_iterable(texts))
    column = Column.of(list(chain.from_iterable(sentences)))
    word, blank = column.index.astype(np.int32), np.zeros(len(column.index), np.uint8)
    spans = offsets(list(map(len, sentences))), offsets(list(map(len, texts)))
    return Trees(list(column.strings), word, word, blank, blank, np.zeros_like(word), *spans)


def sentences_to_parse(sentences: Sequence[Sequence[str]], lang: str, words: int) -> list[int]:
    """The first sentences, up to a number of words, and all in which the writer says "I am"."""
    forms, starts = rules_of(lang).i_am, accumulate(map(len, sentences), initial=0)
    return [
        place
        for place, (sentence, start) in enumerate(zip(sentences, starts, strict=False))
        if start < words or (forms and not forms.isdisjoint(map(str.lower, sentence)))
    ]


def by_sentence(trees: Trees) -> Trees:
    """The same trees, with each sentence as a text of its own."""
    return replace(trees, texts=np.arange(len(trees.sentences)))
