import csv
import io
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import synprofile
from synprofile.analysis.concordance import find
from synprofile.analysis.ngram_types import KNOWN_TYPES, families_of
from synprofile.analysis.patterns import PatternError, read_pattern
from synprofile.features.passage import Passage
from synprofile.parsing.trees import Word, build_trees

TREEBANK = """\
The the DET _ 2 det|cake cake NOUN Number=Sing 4 nsubj:pass|was be AUX Tense=Past 4 aux:pass|eaten eat VERB Tense=Past;Voice=Pass 0 root
She she PRON Number=Sing;Person=3 3 nsubj|has have AUX Tense=Pres 3 aux|eaten eat VERB Tense=Past 0 root|two two NUM _ 5 nummod|pies pie NOUN Number=Plur 3 obj
I I PRON Person=1 4 nsubj|am be AUX Tense=Pres 4 cop|so so ADV _ 4 advmod|happy happy ADJ _ 0 root|* * SYM _ 4 punct
Who who PRON PronType=Int,Rel 2 nsubj|eats eat VERB Tense=Pres 0 root|= = SYM _ 2 obj"""  # noqa: E501


@pytest.fixture
def treebank(tmp_path):
    lines = []
    for sentence in TREEBANK.splitlines():
        for number, (form, lemma, tag, feats, head, rel) in enumerate(map(str.split, sentence.split("|")), 1):
            lines.append(
                f"{number}\t{form}\t{lemma}\t{tag}\t_\t{feats.replace(';', '|')}\t{head}\t{rel}\t_\t_"
            )
        lines.append("")
    (path := tmp_path / "ann.conllu").write_text("\n".join(lines) + "\n")
    return path


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("pos:NOUN[DET]", ["The cake"]),
        ("VERB[aux:pass]", ["was eaten"]),
        ("VERB[aux]", ["was eaten", "has eaten"]),
        ("VERB[deprel=aux]", ["has eaten"]),
        ("Voice=Pass", ["eaten"]),
        ("ADJ[word=I, lemma=be]", ["I am happy"]),
        ("ADJ[lemma=be,word=I]", []),
        ("VERB & lemma=eat [obj]", ["eaten pies", "eats ="]),
        ("lemma:eat[rel=obj&NOUN[pos=*]]", ["eaten two pies"]),
        ("lemma:eat&pos=VERB[be]", ["was eaten"]),
        ("*[Tense=Pres&Voice!=Pass]", ["has eaten", "am happy"]),
        ("pos:*[NUM|DET]", ["The cake", "two pies"]),
        ("pos:ADJ[rel!=punct|nsubj]", ["am happy", "so happy"]),
        ("PronType=Rel", ["Who"]),
        ("Person=*", ["She", "I"]),
        ("feats:Tense=Past", ["was", "eaten"]),
        ("feats:Tense=Past|Voice=Pass", ["eaten"]),
        ("word:happy[*]", ["happy *"]),
        ("word=\\*", ["*"]),
        ("words:so happy", ["so happy"]),
        ("words:eaten She", []),
        ("tags:AUX VERB", ["was eaten", "has eaten"]),
    ],
)
def test_what_a_pattern_matches(treebank, pattern, expected):
    assert synprofile.search(treebank, pattern).words.tolist() == expected


@pytest.mark.parametrize(
    ("marked", "cause"),
    [
        ("pos:NOUN▶[DET,ADJ", "never closed"),
        ("pos:NOUN[DET]▶]", "has no ["),
        ("pos:NOUN[DET,▶]", "node is missing"),
        ("pos:NOUN[DET, ▶ADJJ]", "is it ADJ?"),
        ("pos:NOUN[DET[ADV]▶ADJ]", "comma or ]"),
        ("rel:root[▶subject]", "not a Universal Dependencies relation"),
        ("▶tag:NOUN", "no type 'tag'"),
        ("VERB[▶tense=Past]", "no attribute 'tense'"),
        ("VERB[Tense=Past|▶Voice=Pass]", "join two features with &"),
        ("VERB[▶cake]", "word=cake"),
        ("VERB&lemma=▶", "value is missing"),
        ("NOUN▶,VERB", "one top node"),
        ("word:a▶\\", "backslash"),
        ("▶", "node is missing"),
        ("X[" * 20 + "▶X" + "]" * 20, "at most 20"),
    ],
)
def test_a_bad_pattern_is_pointed_at(run, treebank, marked, cause):
    result = run("search", treebank, marked.replace("▶", ""))
    assert (result.code, result.out) == (1, "")
    assert f"character {marked.index('▶') + 1} of {marked}" in result.err and cause in result.err


@given(st.text("NOUX[],\\*&|=!: word", max_size=14))
def test_any_text_is_a_pattern_or_an_error(text):
    try:
        assert read_pattern(text).top
    except PatternError as error:
        assert 0 <= error.place <= len(text)


@st.composite
def sentences(draw):
    order = draw(st.permutations(range(draw(st.integers(1, 12)))))
    heads = {word: order[draw(st.integers(0, min(i - 1, 2)))] + 1 if i else 0 for i, word in enumerate(order)}
    forms = st.sampled_from(["a", "A", ",", "[", "x]\\", "*", "&", "|", "a=b", "!=", ":", "NOUN", "pos"])
    feats = st.sampled_from(["_", "A=B|C=D", "A=B", "Number[psor]=Plur", "PronType=Int,Rel"])
    small, subtypes = st.integers(0, 1), st.sampled_from(["", "pass"])
    return [
        Word(draw(forms), draw(forms), draw(small), heads[i], draw(small), draw(feats), draw(subtypes))
        for i in range(len(order))
    ]


@given(st.lists(sentences(), min_size=1, max_size=2), st.sampled_from(KNOWN_TYPES), st.booleans())
def test_every_printed_name_matches_as_often_as_it_is_counted(trees, name, lowercase):
    passage = Passage([], "", build_trees([trees], True))
    for found in families_of([name], (1, 4), lowercase)[0].listing(passage):
        for ngram, count in list(zip(found.ngrams, found.counts, strict=True))[:12]:
            assert len(find(read_pattern(f"{name}:{ngram}"), passage, lowercase)) == count


def test_wide_heads_match_as_they_are_counted():
    star = [Word("x", "x", 0, 0, 0)] + [Word("y", "y", 0, 1, 0)] * 20
    passage = Passage([], "", build_trees([[star]]))
    [found] = families_of(["word"], 3)[0].listing(passage)
    matches = find(read_pattern("word:x[y,y]"), passage)
    assert len(matches) == len(np.unique(matches, axis=0)) == found.counts[0] < 20 * 19 / 2


def test_search_and_ngrams_agree_by_default(run, invent, tmp_path):
    path = invent.author(tmp_path, "ann", ["A big dog", *invent.tweets(0)])
    rows = csv.reader(io.StringIO(run("ngrams", path).out))
    [count] = [int(row[4]) for row in rows if row[1:4] == ["pos", "3", "NOUN[DET,ADJ]"]]
    matches = json.loads(run("search", path, "pos:NOUN[DET,ADJ]", "--format", "json").out)
    assert len(matches) == count > 1 and matches[0]["match"] == "A big dog"


def test_raw_text_is_parsed_with_morphology_when_it_is_asked_for():
    posts = ["The cake was eaten by the children.", "She has eaten the cake."]
    assert synprofile.search(posts, "VERB[aux:pass]", lang="en").words.tolist() == ["was eaten"]
    assert synprofile.search(posts, "VERB[Tense=Pres]", lang="en").words.tolist() == ["has eaten"]
    vectorizer = synprofile.SyntacticVectorizer(types=["deprel"], sizes=(2, 2)).set_output(transform="pandas")
    assert vectorizer.fit_transform(posts)["deprel:root[aux:pass]"].tolist() == [1, 0]


def test_a_star_among_words_is_pointed_out(run, treebank):
    assert "write pos=*" in run("search", treebank, "lemma:eat[*]").err


def test_trees_without_morphology_are_not_searched_for_it(run, tmp_path):
    (tmp_path / "bare.conllu").write_text("1\tgo\tgo\tVERB\t_\t_\t0\troot\t_\t_\n\n" * 200)
    result = run("search", tmp_path / "bare.conllu", "VERB[aux:pass]")
    assert result.code == 1 and "no morphological features" in result.err


def test_formats(run, treebank):
    assert list(csv.reader(io.StringIO(run("search", treebank, "VERB[obj]", "--format", "csv").out))) == [
        ["author", "post", "words", "left", "match", "right"],
        ["ann", "2", "eaten pies", "She has", "eaten two pies", ""],
        ["ann", "4", "eats =", "Who", "eats =", ""],
    ]
    assert "'=" in run("search", treebank, "obj&SYM", "--format", "csv").out
    table = run("search", treebank, "word=she", "--lowercase")
    assert "[She] has eaten" in table.out and "matches: 1;" in table.err
    assert json.loads(run("search", treebank, "word=she", "--format", "json").out) == []
