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

_SHORT, _TEXTS_AT_ONCE = 500, 200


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


def count_all(texts: Sequence[Text], families: Mapping[str, Family]) -> list[dict[str, Counts]]:
    """`Text.count` for each text. Short ones are counted together, as their time goes on calls, not words."""
    plain = not any(family.needs_morphology for family in families.values())
    short = [n for n, t in enumerate(texts) if plain and t.parsed is t.whole and len(t.whole.trees) < _SHORT]
    found: dict[int, dict[str, Counts]] = {}
    for start in range(0, len(short) if len(short) > 2 else 0, _TEXTS_AT_ONCE):
        places = short[start : start + _TEXTS_AT_ONCE]
        passages = [texts[place].whole for place in places]
        joined = _joined(passages)
        columns = [family.count_each(passages, joined) for family in families.values()]
        found |= {
            place: dict(zip(families, row, strict=True)) for place, *row in zip(places, *columns, strict=True)
        }
    return [found.get(place) or text.count(families) for place, text in enumerate(texts)]


def _joined(passages: Sequence[Passage]) -> Passage:
    parts = [passage.trees for passage in passages]
    strings = Column.of([string for part in parts for string in part.strings])
    shifts = np.repeat(offsets([len(part.strings) for part in parts])[:-1], list(map(len, parts)))

    def column(name: str) -> np.ndarray:
        return np.concatenate([getattr(part, name) for part in parts])

    word, lemma = (strings.index[column(name) + shifts].astype(np.int32) for name in ("word", "lemma"))
    sentences = offsets(np.concatenate([part.sentences[1:] - part.sentences[:-1] for part in parts]))
    texts = offsets(np.concatenate([part.texts[1:] - part.texts[:-1] for part in parts]))
    trees = Trees(
        list(strings.strings), word, lemma, column("tag"), column("rel"), column("head"), sentences, texts
    )
    return Passage([text for passage in passages for text in passage.texts], passages[0].lang, trees)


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
