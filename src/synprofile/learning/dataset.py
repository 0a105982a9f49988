"""What is learnt from: labelled examples, and their raw features."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from synprofile.corpus.author import Labels
from synprofile.corpus.labels.kinds import Label
from synprofile.features.counts import CountMatrix
from synprofile.learning.arrays import Floats, Index, Mask, Names


@dataclass(frozen=True)
class Example:
    """An author or a document."""

    id: str
    lang: str
    labels: Labels
    corpus: str = ""
    person: str | None = None
    """Who wrote it, if the user said."""


@dataclass(frozen=True)
class Dataset:
    """Each example has a row for its whole text, and may have more for ever longer excerpts after that."""

    examples: list[Example]
    features: dict[str, CountMatrix]
    owners: Index
    """Each row's example."""
    lengths: Index
    """Each row's words."""
    posts: Index
    """Each row's number of posts."""
    tokens: Floats
    """Each row's total of the features by which familiarity is measured, before rare ones were dropped."""

    @cached_property
    def whole(self) -> Mask:
        """Which rows are whole texts."""
        return np.diff(self.owners, prepend=-1) > 0

    @cached_property
    def languages(self) -> Names:
        return np.array([example.lang for example in self.examples])[self.owners]

    @cached_property
    def corpora(self) -> Names:
        return np.array([example.corpus for example in self.examples])[self.owners]

    def values(self, label: Label) -> Floats:
        """Each row's number or class index, and NaN where it is unknown."""
        return label.encode([example.labels for example in self.examples])[self.owners]

    def select(self, chosen: Mask, families: Sequence[str] | None = None) -> "Dataset":
        """The chosen examples, with all their rows."""
        rows = chosen[self.owners]
        return replace(
            self,
            examples=[example for example, kept in zip(self.examples, chosen, strict=True) if kept],
            features={name: self.features[name].select(rows) for name in families or self.features},
            owners=(np.cumsum(chosen) - 1)[self.owners[rows]],
            lengths=self.lengths[rows],
            posts=self.posts[rows],
            tokens=self.tokens[rows],
        )
