"""Finding a pattern's matches in trees, and showing each in its sentence."""

from collections.abc import Iterable, Iterator
from functools import partial, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from synprofile.analysis.patterns import ATTRIBUTES, Condition, Node, Pattern
from synprofile.analysis.writings import Parsing
from synprofile.corpus.author import Author
from synprofile.errors import Failure, SynprofileError, log
from synprofile.features.passage import Passage
from synprofile.features.subtrees import SIBLING_WINDOW, Index, dependents, ranges

MAX_MATCHES = 5_000_000
"""In one author's posts."""


class Match(NamedTuple):
    author: str
    post: int
    """The number of the author's post, from 1."""
    words: str
    """The matched words, in the sentence's order."""
    left: str
    match: str
    """The sentence from the first matched word to the last."""
    right: str


def search_authors(
    authors: Iterable[Author | Failure],
    total: int | None,
    pattern: Pattern,
    parsing: Parsing,
    lowercase: bool,
) -> Iterator[list[Match] | Failure]:
    for label in dict.fromkeys(pattern.doubtful):
        other = f"{'rel' if label.islower() else 'pos'}={label}"
        log.warning(
            "%r stands for that very word in this type; if you meant otherwise, write %s", label, other
        )
    return parsing.serving([pattern]).each(partial(_concordance, pattern, lowercase), authors, total)


def _concordance(pattern: Pattern, lowercase: bool, author: Author, passage: Passage) -> list[Match]:
    trees = passage.trees
    matches = np.sort(find(pattern, passage, lowercase), axis=1)
    if not len(matches):
        return []
    matches = matches[np.lexsort(matches.T[::-1])]
    sentences = np.searchsorted(trees.sentences, matches[:, 0], side="right") - 1
    posts = np.searchsorted(trees.texts, sentences, side="right")
    words = np.array(trees.strings, object)[trees.word].tolist()
    spans = trees.sentences[sentences].tolist(), trees.sentences[sentences + 1].tolist()
    return [
        Match(
            author.id,
            post,
            " ".join([words[place] for place in match]),
            " ".join(words[start : match[0]]),
            " ".join(words[match[0] : match[-1] + 1]),
            " ".join(words[match[-1] + 1 : end]),
        )
        for match, post, start, end in zip(matches.tolist(), posts.tolist(), *spans, strict=True)
    ]


def find(pattern: Pattern, passage: Passage, lowercase: bool = False) -> Index:
    """A row for each match, with its words in the order of the pattern's nodes.

    As in an n-gram, a node's dependents match in the sentence's order, others may stand between them, and
    all lie within SIBLING_WINDOW dependents of their head.
    """
    trees = passage.trees

    def fitting(node: Node) -> NDArray[np.bool_]:
        tests = (_fits(condition, passage, lowercase) for condition in node.conditions)
        return reduce(np.logical_and, tests, np.ones(len(trees), bool))

    if pattern.adjacent:
        starts, size = np.flatnonzero(fitting(pattern.top)), 1 + len(pattern.top.dependents)
        starts = starts[starts + size <= trees.sentences[np.searchsorted(trees.sentences, starts, "right")]]
        for step, node in enumerate(pattern.top.dependents, 1):
            starts = starts[fitting(node)[starts + step]]
        return starts[:, None] + np.arange(size)

    order, first_child, end_child = dependents(trees.parents())

    def matches(node: Node) -> Index:
        """In the order of their tops in `order`, where the matches under a run of siblings are a slice."""
        rows = order[fitting(node)[order]][:, None]
        starts, ends = first_child[rows[:, 0]], end_child[rows[:, 0]]
        for dependent in node.dependents:
            below = matches(dependent)
            children = ranks[below[:, 0]]
            low = np.searchsorted(children, starts)
            choices = np.searchsorted(children, ends) - low
            if choices.sum() > MAX_MATCHES:
                raise SynprofileError(f"over {MAX_MATCHES:,} matches; narrow the pattern")
            stems, branches = ranges(low, choices)
            rows = np.hstack([rows[stems], below[branches]])
            starts, ends = (
                children[branches] + 1,
                np.minimum(ends[stems], children[branches] + SIBLING_WINDOW),
            )
        return rows

    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order))
    return matches(pattern.top)


def _fits(condition: Condition, passage: Passage, lowercase: bool) -> NDArray[np.bool_]:
    """Which words meet the condition."""
    name, values = condition.name, condition.values
    column = passage.column(name if name in ATTRIBUTES else "feats", lowercase)
    if name not in ATTRIBUTES:
        table = np.zeros(len(column.strings), bool)
        for place in np.unique(column.index).tolist():
            features = dict(feature.partition("=")[::2] for feature in column.strings[place].split("|"))
            table[place] = name in features and not (values and values.isdisjoint(features[name].split(",")))
    elif values is None:
        table = np.ones(len(column.strings), bool)
    else:
        wanted = {value.lower() for value in values} if lowercase and name in ("word", "lemma") else values
        table = np.fromiter(map(wanted.__contains__, column.strings), bool, len(column.strings))
    return table[column.index] != condition.negated
