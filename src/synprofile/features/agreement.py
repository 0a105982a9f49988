"""The endings of predicates. In Spanish and Italian, what people say of themselves agrees with their gender:
`estoy cansada`, `sono stato`."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from synprofile.features.family import Ngrams, Run, Size
from synprofile.features.keys import string_keys
from synprofile.features.passage import Passage
from synprofile.lang import rules_of
from synprofile.parsing.trees import RELATIONS, TAGS

_AUX, _ADJ = TAGS.index("AUX"), TAGS.index("ADJ")
_CASE = RELATIONS.index("case")
_KINDS = {"ADJ": "an adjective", "VERB": "a verb", "NOUN": "a noun", "ADV": "an adverb", "PROPN": "a name"}


class Agreement(Ngrams, frozen=True, kw_only=True, tag="agreement"):
    sizes: tuple[Size, Size] = (2, 2)
    neutral: bool = False
    """Count only the forms of "I am", and as one word, so that languages share the features."""

    def runs(self, passage: Passage) -> Iterator[Run]:
        pairs, verbs = self._pairs(passage)
        yield Run("agreement", 2, string_keys(pairs), partial(passage.texts_of, verbs))

    def spell(self, passage: Passage, run: Run, occurrences: NDArray[np.intp]) -> list[str]:
        words, tags = passage.column("word", lowercase=True), passage.trees.tag
        written = []
        for verb, predicate in self.places(passage, run)[occurrences].tolist():
            first = "“I am”" if self.neutral else f"“{words.strings[words.index[verb]]}”"
            kind = "a word" if self.neutral else _KINDS.get(TAGS[tags[predicate]], "a word")
            written.append(f"{first} with {kind} that ends in “{words.strings[words.index[predicate]][-1:]}”")
        return written

    def places(self, passage: Passage, run: Run | None = None) -> NDArray[np.int64]:
        """Each auxiliary with its head, and each "I am" with an adjective below it."""
        trees, column = passage.trees, passage.column("word", lowercase=True)
        parents = trees.parents()
        forms = rules_of(passage.lang).i_am
        i_am = np.array([word in forms for word in column.strings], bool)[column.index]
        auxiliaries = np.flatnonzero((trees.tag == _AUX) & (parents >= 0))
        adjectives = np.flatnonzero((trees.tag == _ADJ) & (parents >= 0) & i_am[parents])
        verbs = np.concatenate([auxiliaries, parents[adjectives]])
        predicates = np.concatenate([parents[auxiliaries], adjectives])
        if self.neutral:
            # After a preposition, as in `sono a casa`, the ending is not the writer's.
            kept = i_am[verbs] & ~np.isin(predicates, parents[trees.rel == _CASE])
            verbs, predicates = verbs[kept], predicates[kept]
        return np.column_stack([verbs, predicates])

    def _pairs(self, passage: Passage) -> tuple[list[str], NDArray[np.int64]]:
        """The strings that the keys are made from, which stored models depend on, and their verbs."""
        trees, column = passage.trees, passage.column("word", lowercase=True)
        verbs, predicates = self.places(passage).T
        words, endings = column.index[verbs].tolist(), column.index[predicates].tolist()
        return [
            f"“I am” -{column.strings[ending][-1:]}"
            if self.neutral
            else f"{column.strings[word]} {TAGS[tag]}-{column.strings[ending][-1:]}"
            for word, ending, tag in zip(words, endings, trees.tag[predicates].tolist(), strict=True)
        ], verbs
