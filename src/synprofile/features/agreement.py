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


class Agreement(Ngrams, frozen=True, kw_only=True, tag="agreement"):
    sizes: tuple[Size, Size] = (2, 2)
    neutral: bool = False
    """Count only the forms of "I am", and as one word, so that languages share the features."""

    def runs(self, passage: Passage) -> Iterator[Run]:
        pairs, verbs = self._pairs(passage)
        yield Run("agreement", 2, string_keys(pairs), partial(passage.texts_of, verbs))

    def spell(self, passage: Passage, run: Run, occurrences: NDArray[np.intp]) -> list[str]:
        return np.array(self._pairs(passage)[0], object)[occurrences].tolist()

    def _pairs(self, passage: Passage) -> tuple[list[str], NDArray[np.int64]]:
        """Each auxiliary with its head's ending, and each "I am" with that of an adjective below it.

        The second result has the place of each pair's verb.
        """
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
        words, endings = column.index[verbs].tolist(), column.index[predicates].tolist()
        return [
            f"“I am” -{column.strings[ending][-1:]}"
            if self.neutral
            else f"{column.strings[word]} {TAGS[tag]}-{column.strings[ending][-1:]}"
            for word, ending, tag in zip(words, endings, trees.tag[predicates].tolist(), strict=True)
        ], verbs
