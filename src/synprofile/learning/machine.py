"""A trained SVM, and its scores for one sample."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from synprofile.features.weighting import Block, Vector

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Floats = NDArray[np.floating]


@dataclass(frozen=True)
class Rows:
    """A sparse matrix as plain arrays, which can be stored."""

    values: np.ndarray
    columns: np.ndarray
    offsets: np.ndarray
    width: int

    @classmethod
    def of(cls, matrix: "csr_array") -> "Rows":
        return cls(matrix.data.astype(np.float16), matrix.indices, matrix.indptr, matrix.shape[1])

    @cached_property
    def matrix(self) -> "csr_array":
        from scipy.sparse import csr_array

        parts = self.values.astype(np.float32), self.columns, self.offsets
        matrix = csr_array(parts, shape=(len(self.offsets) - 1, self.width))
        matrix.check_format(full_check=True)
        return matrix

    def dot(self, vector: Vector) -> Floats:
        dense = np.zeros(self.width, np.float32)
        dense[vector.columns] = vector.values
        return self.matrix @ dense


@dataclass(frozen=True)
class Code:
    """How an SVM's outputs become a score for each class, or one number."""

    mix: np.ndarray
    """Outputs by scores."""
    votes: bool = False
    """Each output is a contest between two classes, and wins count."""
    numbers: tuple[float, ...] = ()
    """If the classes stand for numbers: each one's number, standardised."""

    def scores(self, outputs: Floats) -> Floats:
        scores = outputs @ self.mix
        if self.votes:
            # A class scores its closest contest. The first of those with most wins leads, as in libsvm.
            leads = np.arange(scores.shape[-1]) == (np.sign(outputs) @ self.mix).argmax(axis=-1)[..., None]
            scores = np.stack(
                [(outputs[..., own != 0] * own[own != 0]).min(axis=-1) for own in self.mix.T], -1
            )
            scores = np.where(leads, scores.max(axis=-1, keepdims=True) + 1e-3, scores)
        return np.array(self.numbers)[scores.argmax(axis=-1)][..., None] if self.numbers else scores

    def outputs_towards(self, direction: Floats) -> Floats:
        """The weight of each output in a weighted sum of the scores."""
        return self.mix @ (direction * np.array(self.numbers) if self.numbers else direction)


@dataclass(frozen=True)
class Part:
    """What a machine learnt about one family."""

    selection: np.ndarray | None
    """A mask of the columns, or a factor for each."""
    weights: np.ndarray | None = None
    """With the linear kernel: columns by outputs."""
    support: Rows | None = None
    """With the RBF kernel: the training vectors."""


@dataclass(frozen=True)
class Rbf:
    gamma: float
    squared_lengths: np.ndarray
    coefficients: np.ndarray


@dataclass(frozen=True)
class Machine:
    expert: int
    code: Code
    C: float
    examples: int
    parts: dict[str, Part]
    bias: np.ndarray
    rbf: Rbf | None = None

    def scores(self, blocks: Mapping[str, Block], vectors: Mapping[str, Vector]) -> Floats:
        selected = self._selected(blocks, vectors)
        if self.rbf:
            return self.code.scores(self._nearness(self.rbf, selected) @ self.rbf.coefficients + self.bias)
        outputs = self.bias.copy()
        for name, part in self.parts.items():
            if part.weights is not None:
                outputs += selected[name].values @ part.weights.take(selected[name].columns, axis=0)
        return self.code.scores(outputs)

    def slopes(
        self,
        name: str,
        direction: Floats,
        columns: np.ndarray | slice = slice(None),
        nearness: Floats | float = 1.0,
    ) -> Floats:
        """How much some columns of a family move the scores in a direction."""
        towards, part = self.code.outputs_towards(direction).astype(np.float32), self.parts[name]
        if part.support and self.rbf:
            pulls = self.rbf.coefficients @ towards * nearness * 2 * self.rbf.gamma
            return (pulls.astype(np.float32) @ part.support.matrix)[columns]
        return np.asarray(part.weights)[columns].astype(np.float32) @ towards

    def contributions(
        self, blocks: Mapping[str, Block], vectors: Mapping[str, Vector], direction: Floats
    ) -> Iterator[tuple[str, Vector]]:
        """Each present feature's value times its slope. With the linear kernel these add up to the margin."""
        selected = self._selected(blocks, vectors)
        nearness = self._nearness(self.rbf, selected) if self.rbf else 1.0
        for name, (columns, values) in selected.items():
            yield (
                name,
                Vector(
                    columns, (values * self.slopes(name, direction, columns, nearness)).astype(np.float32)
                ),
            )

    def _selected(self, blocks: Mapping[str, Block], vectors: Mapping[str, Vector]) -> dict[str, Vector]:
        return {
            name: blocks[name].selected(vectors[name], part.selection) for name, part in self.parts.items()
        }

    def _nearness(self, rbf: Rbf, vectors: Mapping[str, Vector]) -> Floats:
        dots = sum(part.support.dot(vectors[name]) for name, part in self.parts.items() if part.support)
        own = sum(vector.values @ vector.values for vector in vectors.values())
        return np.exp(rbf.gamma * (2 * dots - own - rbf.squared_lengths))
