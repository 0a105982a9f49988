import pytest
from hypothesis import given
from hypothesis import strategies as st

from synprofile.errors import SynprofileError
from synprofile.parsing import load_parser
from synprofile.parsing.conllu import read_conllu, reparse_conllu, write_conllu
from synprofile.parsing.trees import RELATIONS, TAGS, Word, build_trees

SAMPLE = """# text = Voy al mar
1 Voy ir VERB _ _ 0 root _ _
2-3 al _ _ _ _ _ _ _ _
2 a a ADP _ _ 4 case _ _
3 el el DET _ _ 4 det _ _
3.1 ghost _ _ _ _ _ _ _ _
4 mar _ NOUN _ _ 1 obl:arg _ SpaceAfter=No

1 Sí sí INTJ _ _ 0 ROOT _ _
""".replace(" ", "\t").replace("#\ttext\t=\tVoy\tal\tmar", "# text = Voy al mar")


@st.composite
def sentences(draw):
    strings = st.text("ab#é😀_\u2028 ", min_size=2, max_size=4)
    tags, relations = (st.integers(0, len(names) - 1) for names in (TAGS, RELATIONS))
    return [
        Word(draw(strings), draw(strings), draw(tags), draw(st.integers(0, before)), draw(relations))
        for before in range(draw(st.integers(1, 5)))
    ]


@pytest.mark.parametrize("text", [SAMPLE, "\ufeff" + SAMPLE.replace("\n", "\r\n"), SAMPLE.rstrip()])
def test_reading_keeps_only_words_and_universal_relations(text, rows):
    trees = read_conllu(text, "a.conllu")
    assert [[word[1] for word in sentence] for (sentence,) in rows(trees)] == [
        ["ir", "a", "el", "mar"],
        ["sí"],
    ]
    assert trees.head.tolist() == [0, 4, 4, 1, 0]
    assert [RELATIONS[rel] for rel in trees.rel] == ["root", "case", "det", "obl", "root"]


def test_features_and_subtypes_are_read_when_asked_for(rows):
    text = SAMPLE.replace("VERB\t_\t_", "VERB\t_\tNumber=Sing|Person=1").replace("\tcase", "\tauxpass")
    assert read_conllu(text, "a.conllu").feats is None
    assert [word[5:] for word in rows(read_conllu(text, "a.conllu", morphology=True))[0][0]] == [
        ("Number=Sing|Person=1", "root"),
        ("_", "aux:pass"),
        ("_", "det"),
        ("_", "obl:arg"),
    ]


def test_version_1_names_are_renamed():
    trees = read_conllu(SAMPLE.replace("obl:arg", "dobj").replace("ADP", "CONJ"), "a.conllu")
    assert (RELATIONS[trees.rel[3]], TAGS[trees.tag[1]]) == ("obj", "CCONJ")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\tdet\t_\t_", "\tdet", "line 5: expected 10 tab-separated columns, found 8"),
        ("3\tel", "7\tel", "line 5: expected word 3, found '7'"),
        ("1\tSí", "1-2\tSí", "line 9: the sentence has no words"),
        ("3\tel", "3\t", "line 5: the word is empty"),
        ("4\tdet", "9\tdet", "line 5: the head '9' is not between 0 and 4"),
        ("4\tdet", "-1\tdet", "line 5: the head '-1'"),
        ("4\tdet", "_\tdet", "line 5: the word has no head"),
        ("4\tdet", "3\tdet", "line 5: the heads form a cycle"),
        ("0\troot", "4\troot", "line 2: the heads form a cycle"),
        ("DET", "DT", "line 5: 'DT' is not a Universal Dependencies part of speech"),
        ("\tdet", "\tpobj", "line 5: 'pobj' is not a Universal Dependencies relation"),
    ],
)
def test_errors_name_the_line(old, new, message):
    with pytest.raises(SynprofileError, match=f"^a.conllu: {message}"):
        read_conllu(SAMPLE.replace(old, new), "a.conllu")


@given(st.lists(st.lists(sentences(), max_size=2), max_size=3))
def test_what_is_written_reads_back(rows, texts):
    read = read_conllu(write_conllu(build_trees(texts), "some one"), "a.conllu")
    assert rows(read) == [[[word[:5] for word in sentence] for sentence in text] for text in texts if text]


def test_sentence_ids_name_the_document_and_the_text():
    word = Word("a", "a", 0, 0, 0)
    lines = write_conllu(build_trees([[[word], [word]], [], [[word]]]), "ann").split("\n")
    assert [line[12:] for line in lines if "sent_id" in line] == ["ann-1-1", "ann-1-2", "ann-3-1"]


def test_reparsing_keeps_tokens_and_comments_and_needs_no_heads():
    bare = SAMPLE.replace("4\tdet", "_\t_").replace("DET", "_")
    parsed = reparse_conllu(bare, "a.conllu", load_parser("bundled", "es"))
    assert parsed.startswith("# text = Voy al mar\n")
    assert "\n2-3\tal\t" in parsed
    assert "\tSpaceAfter=No\n" in parsed
    assert read_conllu(parsed, "a.conllu").head.tolist() == [0, 4, 4, 1, 0]
