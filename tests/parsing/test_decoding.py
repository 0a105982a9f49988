from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from synprofile.parsing.decoding import best_heads


def is_tree(heads):
    reached = {0}
    for _ in heads:
        reached |= {word for word, head in enumerate(heads, 1) if head in reached}
    return len(reached) == len(heads) + 1 and heads.count(0) == 1


def best_by_trying_all(scores, words):
    trees = filter(is_tree, product(range(words + 1), repeat=words))
    return max(trees, key=lambda heads: scores[range(1, words + 1), heads].sum(dtype=float))


@given(
    st.lists(st.lists(st.integers(1, 4), min_size=1, max_size=3), min_size=1, max_size=3), st.integers(0, 999)
)
def test_heads_are_the_best_single_rooted_tree(sizes, seed):
    rng = np.random.default_rng(seed)
    batches = [
        (rng.normal(0, 20, (len(s), max(s) + 1, max(s) + 1)).astype(np.float32), np.array(s, np.int32) + 1)
        for s in sizes
    ]
    expected = [
        head
        for scores, lengths in batches
        for sentence, length in zip(scores, lengths, strict=True)
        for head in best_by_trying_all(sentence, length - 1)
    ]
    assert best_heads(batches).tolist() == expected


def test_equal_scores_still_give_a_tree():
    assert is_tree(best_heads([(np.zeros((1, 9, 9), np.float32), np.array([9], np.int32))]).tolist())


@given(st.integers(2, 30), st.sampled_from([0, 2]), st.integers(0, 999))
def test_long_sentences_get_a_tree_as_good_as_that_of_stanza(words, root_bonus, seed):
    from stanza.models.common.chuliu_edmonds import chuliu_edmonds_one_root

    scores = np.random.default_rng(seed).normal(size=(words + 1, words + 1))
    scores = (scores + 0.8 * scores.T).astype(np.float32)  # Words that like each other make cycles.
    scores[:, 0] += root_bonus
    heads = best_heads([(scores[None].copy(), np.array([words + 1], np.int32))]).tolist()
    theirs = chuliu_edmonds_one_root(scores.astype(float) - 20)[1:]
    assert is_tree(heads)
    assert scores[range(1, words + 1), heads].sum() >= scores[range(1, words + 1), theirs].sum() - 1e-4
