"""How often each author used each n-gram."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import msgspec
import numpy as np
from scipy.sparse import csr_array, hstack

from synprofile.analysis.counting import count_ngrams
from synprofile.corpus.author import Author
from synprofile.features.family import Ngrams
from synprofile.features.passage import Passage
from synprofile.features.subtrees import Index
from synprofile.features.syntactic import Syntactic


@dataclass(frozen=True)
class NgramMatrix:
    authors: list[str]
    totals: dict[str, Index]
    """For each author, the number of posts, sentences and words, before any n-gram was left out."""
    blocks: list[tuple[str, int, list[str]]]
    """A type, a size and its n-grams, the commonest first. Together they are the columns."""
    counts: csr_array


def author_totals(author: Author, passage: Passage) -> tuple[str, dict[str, int], Passage]:
    trees = passage.trees
    totals = {"posts": len(author.posts), "sentences": len(trees.sentences) - 1, "words": len(trees)}
    return author.id, totals, passage


def ngram_matrix(
    parsed: Sequence[tuple[str, dict[str, int], Passage]], families: Iterable[Ngrams], min_authors: int
) -> NgramMatrix:
    """`parsed` holds what `author_totals` gives."""
    ids, totals, passages = zip(*parsed, strict=True)
    blocks, parts = [], [csr_array((len(ids), 0), dtype=np.int32)]
    for family in (part for whole in families for part in _by_type(whole)):
        for found in count_ngrams(family, passages, np.arange(len(ids)), min_authors, sentences=False):
            order = np.argsort(-found.counts.sum(axis=0), kind="stable")
            blocks.append((found.type, found.size, [found.ngrams[place] for place in order.tolist()]))
            parts.append(found.counts[:, order])
    columns = {name: np.array([own[name] for own in totals]) for name in totals[0]}
    counts = hstack(parts, format="csr")
    counts.sort_indices()
    return NgramMatrix(list(ids), columns, blocks, counts)


def _by_type(family: Ngrams) -> list[Ngrams]:
    if isinstance(family, Syntactic):
        return [msgspec.structs.replace(family, types=(name,)) for name in family.types]
    return [family]
