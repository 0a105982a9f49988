"""Feature families that are a few numbers, not n-grams."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from synprofile.features.family import Measures
from synprofile.features.passage import Passage
from synprofile.text.statistics import NAMES, tweet_statistics


class Statistics(Measures, frozen=True, kw_only=True, tag="statistics"):
    @property
    def needs_parser(self) -> bool:
        return False

    def names(self) -> list[str]:
        return list(NAMES)

    def measure(self, passage: Passage) -> NDArray[np.float32]:
        trees = passage.trees
        counts = np.bincount(trees.word, minlength=len(trees.strings))
        # The root evens out rates such as emoji, which most people keep near 0 and a few push past 10.
        return np.sqrt(tweet_statistics(passage.texts, trees.strings, counts, passage.repost_share))


class Length(Measures, frozen=True, kw_only=True, tag="length"):
    @property
    def needs_trees(self) -> bool:
        return False

    def names(self) -> list[str]:
        return ["length in words"]

    def measure(self, passage: Passage) -> NDArray[np.float32]:
        return np.array([passage.length], np.float32)


class Richness(Measures, frozen=True, kw_only=True, tag="richness"):
    """Vocabulary richness, in forms that hardly depend on a text's length."""

    @property
    def needs_trees(self) -> bool:
        return False

    def names(self) -> list[str]:
        return ["distinct words in 50", "repeat rate", "letters per word", "share of long words"]

    def measure(self, passage: Passage) -> NDArray[np.float32]:
        words = " ".join(passage.texts).lower().split() or [""]
        windows = [words[start : start + 50] for start in range(0, max(1, len(words) - 49), 50)]
        distinct = np.mean([len(set(window)) / len(window) for window in windows])
        repeats = sum(n * (n - 1) for n in Counter(words).values()) / max(1, len(words) * (len(words) - 1))
        lengths = np.fromiter(map(len, words), np.int64)
        return np.array([distinct, repeats, lengths.mean(), np.mean(lengths > 8)], np.float32)
