"""Features and relation subtypes as classes, from treebanks that disagree on which of them to annotate.

The reference treebank's conventions are learnt. Where another file leaves a feature or a subtype out, its
words count for every class that agrees with what it does annotate.
"""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from synprofile.parsing.trees import RELATIONS, Word

MIN_WORDS = 3
"""A rarer combination of features, or a rarer subtype, is no class."""
MIN_RATE = 0.1
"""A file annotates what it uses at least this often, relative to the reference."""
COMMON = 0.001
"""A feature on this share of the reference treebank's words is learnt, even if its dev file lacks it."""


class Label(NamedTuple):
    """What a file says of a word. `file` is None for the reference's held-out words."""

    file: str | None
    value: str


class Inventory:
    """The classes, and which of them each label allows."""

    def __init__(self, files: dict[str, list[Word]], reference: str) -> None:
        """`reference` is the file with the conventions to follow."""
        counts = {name: _counts(words) for name, words in files.items()}
        self._family = reference.partition("-")[0] + "-"
        own = sum((count for name, count in counts.items() if name.startswith(self._family)), Counter())
        subtypes = sorted(key for key, count in own.items() if ":" in key and count >= MIN_WORDS)
        self._features = {key for key in counts[reference] if ":" not in key}
        rates = {key: counts[reference][key] / len(files[reference]) for key in (*self._features, *subtypes)}
        # The treebank's files may be of different releases: one of PoSTWITA's has no `Clitic`.
        words = sum(len(words) for name, words in files.items() if name.startswith(self._family))
        rates = {key: n / words for key, n in own.items() if ":" not in key and n > COMMON * words} | rates
        self._annotated = {
            name: {key for key, rate in rates.items() if count[key] > MIN_RATE * rate * len(files[name])}
            for name, count in counts.items()
        }
        seen = Counter(word.feats for words in files.values() for word in words)
        kept: Counter[str] = Counter()
        for feats, count in seen.items():
            kept[_only(feats, set(rates))] += count
        self.feats = sorted(feats for feats, count in kept.items() if count >= MIN_WORDS)
        self.deprels = [*RELATIONS, *subtypes]

    def annotates(self, file: str) -> bool:
        return bool(self._annotated[file])

    def follows_reference(self, file: str) -> bool:
        """Whether the file is of the reference's treebank, and annotates all its features."""
        return file.startswith(self._family) and self._features <= self._annotated[file]

    def allowed_feats(self, labels: Iterable[Label]) -> np.ndarray:
        """(label, class)"""
        annotated = self._annotated | {None: self._features}
        visible = {
            file: np.array([_only(feats, keys) for feats in self.feats]) for file, keys in annotated.items()
        }
        return np.array(
            [visible[file] == (_only(value, annotated[file]) if file else value) for file, value in labels]
        )

    def allowed_deprels(self, labels: Iterable[Label]) -> np.ndarray:
        """(label, class)"""

        def visible(deprel: str, file: str | None) -> str:
            return deprel if file is None or deprel in self._annotated[file] else deprel.partition(":")[0]

        return np.array(
            [[visible(each, file) == visible(value, file) for each in self.deprels] for file, value in labels]
        )


def _counts(words: list[Word]) -> Counter[str]:
    """How many words have each feature, such as `Tense`, and each subtype, such as `aux:pass`."""
    counts = Counter(word.deprel for word in words if word.subtype)
    counts.update(pair.partition("=")[0] for w in words if w.feats != "_" for pair in w.feats.split("|"))
    return counts


def _only(feats: str, features: set[str]) -> str:
    return "|".join(pair for pair in feats.split("|") if pair.partition("=")[0] in features) or "_"
