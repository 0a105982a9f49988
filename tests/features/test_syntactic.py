from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synprofile.errors import SynprofileError
from synprofile.features.keys import string_keys
from synprofile.features.passage import Passage
from synprofile.features.syntactic import TYPES, Syntactic
from synprofile.parsing.conllu import read_conllu
from synprofile.parsing.trees import RELATIONS, TAGS, Trees


def passage(*sentences):
    """From sentences of (word, lemma, pos, rel, head) rows."""
    rows = [row for sentence in sentences for row in sentence]
    strings = sorted({text for row in rows for text in row[:2]})
    tables = [(strings, np.int32), (strings, np.int32), (TAGS, np.uint8), (RELATIONS, np.uint8)]
    columns = [np.array([t.index(row[i]) for row in rows], kind) for i, (t, kind) in enumerate(tables)]
    heads = np.array([row[4] for row in rows], np.int32)
    offsets = np.cumsum([0, *map(len, sentences)])
    return Passage([], "en", Trees(strings, *columns, heads, offsets, np.arange(len(offsets))))


def ngrams(text, **settings):
    return Counter(
        {
            (found.run.type, found.run.size, ngram): count
            for found in Syntactic(**settings).listing(text)
            for ngram, count in zip(found.ngrams, found.counts.tolist(), strict=True)
        }
    )


def brute_force(sentence, sizes):
    column = {"word": 0, "lemma": 1, "pos": 2, "rel": 3}

    def write(node, chosen, top, rest):
        label = "".join("\\" + c if c in "[],\\" else c for c in sentence[node][column[top]])
        below = [write(i, chosen, rest, rest) for i in chosen if sentence[i][4] == node + 1]
        return f"{label}[{','.join(below)}]" if below else label

    found = Counter()
    for size in range(sizes[0], sizes[1] + 1):
        for chosen in combinations(range(len(sentence)), size):
            tops = [i for i in chosen if sentence[i][4] - 1 not in chosen]
            if len(tops) == 1:
                for name in TYPES:
                    found[name, size, write(tops[0], chosen, name.split("/")[0], name.split("/")[-1])] += 1
    return found


@st.composite
def sentences(draw):
    order = draw(st.permutations(range(draw(st.integers(1, 9)))))
    heads = {word: order[draw(st.integers(0, i - 1))] + 1 if i else 0 for i, word in enumerate(order)}
    words = st.sampled_from(["a", "B", ",", "[", "x]\\", "{}", "NOUN"])
    tags, relations = st.sampled_from(TAGS[6:9]), st.sampled_from(RELATIONS[:3])
    return [(draw(words), draw(words), draw(tags), draw(relations), heads[i]) for i in range(len(order))]


EXAMPLE = [
    (word, word.lower(), tag, "dep", head)
    for word, tag, head in zip(
        ["The", "old", "dog", "chased", "a", "cat", "."],
        ["DET", "ADJ", "NOUN", "VERB", "DET", "NOUN", "PUNCT"],
        [3, 3, 4, 0, 6, 4, 4],
        strict=True,
    )
]


def star(dependents):
    return [("x", "x", "X", "root", 0)] + [(str(i), "y", "X", "dep", 1) for i in range(dependents)]


@given(st.lists(sentences(), max_size=3), st.integers(1, 4), st.integers(0, 4), st.integers(1, 5))
def test_matches_brute_force(trees, smallest, more, min_sentence):
    sizes = (smallest, smallest + more)
    expected = sum((brute_force(tree, sizes) for tree in trees if len(tree) >= min_sentence), Counter())
    text = passage(*trees)
    assert ngrams(text, sizes=sizes, min_sentence=min_sentence) == expected
    counted = Syntactic(sizes=sizes, min_sentence=min_sentence).count(text)
    assert sorted(counted.counts.tolist()) == sorted(expected.values())


def test_worked_example():
    found = ngrams(passage(EXAMPLE), sizes=(2, 7), types=("pos",))
    assert [sum(n for key, n in found.items() if key[1] == size) for size in range(2, 8)] == [
        6,
        7,
        8,
        7,
        4,
        1,
    ]
    assert {key[2]: n for key, n in found.items() if key[1] == 3} == {
        "NOUN[DET,ADJ]": 1,
        "VERB[NOUN,NOUN]": 1,
        "VERB[NOUN[ADJ]]": 1,
        "VERB[NOUN,PUNCT]": 2,
        "VERB[NOUN[DET]]": 2,
    }


def test_exact_with_eight_dependents():
    assert ngrams(passage(star(8)), sizes=(2, 9)) == brute_force(star(8), (2, 9))


def test_wide_heads_combine_siblings_within_a_window():
    found = {key[2] for key in ngrams(passage(star(140)), sizes=(3, 3), types=("word",))}
    assert found == {f"x[{a},{b}]" for a, b in combinations(range(140), 2) if b - a < 8}


def test_an_explosion_is_refused(monkeypatch):
    monkeypatch.setattr("synprofile.features.subtrees.MAX_SUBTREES", 100)
    with pytest.raises(SynprofileError, match="smaller n-grams"):
        Syntactic().count(passage(star(30)))


def test_keys_do_not_depend_on_the_other_sentences_or_sizes():
    alone = Syntactic(sizes=(3, 3)).count(passage(EXAMPLE)).keys
    assert np.isin(alone, Syntactic(sizes=(2, 5)).count(passage(star(4), EXAMPLE)).keys).all()
    assert string_keys([""])[0] == 0x2D06800538D394C2


def conllu(*rows):
    """From rows of form, tag, features, head and relation."""
    cells = enumerate(map(str.split, rows), 1)
    return "".join(f"{n}\t{w}\t{w}\t{t}\t_\t{f}\t{h}\t{r}\t_\t_\n" for n, (w, t, f, h, r) in cells) + "\n"


EATEN = conllu("was AUX Tense=Past 2 aux:pass", "eaten VERB Voice=Pass 0 root")
EATEN += conllu("has AUX Tense=Pres 2 aux", "eaten VERB PronType=Int,Rel 0 root")


def test_morphology_tells_a_passive_from_a_perfect():
    text = Passage([], "en", read_conllu(EATEN, "", morphology=True))
    found = ngrams(text, sizes=(2, 2), types=("rel", "deprel", "feats", "pos/feats"), lowercase=True)
    assert {(name, ngram): count for (name, _, ngram), count in found.items()} == {
        ("rel", "root[aux]"): 2,
        ("deprel", "root[aux]"): 1,
        ("deprel", "root[aux:pass]"): 1,
        ("feats", "Voice=Pass[Tense=Past]"): 1,
        ("feats", "PronType=Int\\,Rel[Tense=Pres]"): 1,
        ("pos/feats", "VERB[Tense=Past]"): 1,
        ("pos/feats", "VERB[Tense=Pres]"): 1,
    }


def test_morphology_must_have_been_parsed():
    family = Syntactic(types=("pos", "pos/deprel"))
    assert family.needs_morphology and not Syntactic().needs_morphology
    with pytest.raises(SynprofileError, match="parsed with morphology"):
        family.count(Passage([], "en", read_conllu(EATEN, "")))
