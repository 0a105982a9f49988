import gzip
import json
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synprofile.errors import SynprofileError
from synprofile.parsing import BUNDLED_LANGUAGES, compact, load_parser
from synprofile.parsing.conllu import read_conllu, reparse_conllu, write_conllu
from synprofile.parsing.trees import RELATIONS, TAGS
from synprofile.resources import bundled
from synprofile.text.normalise import mask

WORDS = [
    "the",
    "dog",
    "I",
    "can't",
    "love",
    "you",
    "and",
    ",",
    ".",
    "!!",
    "@bob",
    "#x",
    "😀",
    "http://t.co/a",
    "\n",
]
texts = st.lists(st.sampled_from(WORDS) | st.text(max_size=6), max_size=25).map(" ".join)


def test_a_plain_sentence():
    trees = load_parser("bundled", "en").parse(["The old dog chased a cat."])
    assert trees.head.tolist() == [3, 3, 4, 0, 6, 4, 4]
    assert " ".join(TAGS[tag] for tag in trees.tag) == "DET ADJ NOUN VERB DET NOUN PUNCT"
    assert " ".join(RELATIONS[rel] for rel in trees.rel) == "det amod nsubj root det obj punct"
    assert " ".join(trees.strings[lemma] for lemma in trees.lemma) == "the old dog chase a cat ."


@pytest.mark.parametrize(
    ("lang", "text", "word", "feats", "deprel"),
    [
        ("en", "The cake was eaten by the dog.", "cake", "Number=Sing", "nsubj:pass"),
        ("en", "The cake was eaten by the dog.", "eaten", "Tense=Past|VerbForm=Part|Voice=Pass", "root"),
        ("en", "The dog has eaten the cake.", "dog", "Number=Sing", "nsubj"),
        ("en", "The dog has eaten the cake.", "eaten", "Tense=Past|VerbForm=Part", "root"),
        (
            "es",
            "Las casas fueron construidas por mi abuelo.",
            "casas",
            "Gender=Fem|Number=Plur",
            "nsubj:pass",
        ),
        ("it", "Oggi sono molto stanca.", "stanca", "Gender=Fem|Number=Sing", "root"),
        (
            "nl",
            "De taart werd door de hond opgegeten.",
            "werd",
            "Number=Sing|Tense=Past|VerbForm=Fin",
            "aux:pass",
        ),
    ],
)
def test_features_and_subtypes(rows, lang, text, word, feats, deprel):
    ((words,),) = rows(load_parser("bundled", lang, morphology=True).parse([text]))
    assert [found[5:] for found in words if found[0] == word] == [(feats, deprel)]


@given(st.sampled_from(BUNDLED_LANGUAGES), st.lists(texts, max_size=4))
def test_morphology_changes_nothing_else_and_does_not_depend_on_the_batch(rows, lang, batch):
    parser = load_parser("bundled", lang, morphology=True)
    found = rows(parser.parse(batch))
    assert found == [rows(parser.parse([text]))[0] for text in batch]
    assert [[[w[:5] for w in s] for s in text] for text in found] == rows(
        load_parser("bundled", lang).parse(batch)
    )
    assert all(w[6].partition(":")[0] == RELATIONS[w[4]] for text in found for s in text for w in s)


def test_forms_stay_as_written(rows):
    ((words,),) = rows(load_parser("bundled", "en").parse(["@Bob SOOOO good 😀"]))
    assert [word[:2] for word in words][::3] == [("@Bob", "@username"), ("😀", "😀")]
    assert words[1][0] == "SOOOO"


def test_nothing_to_parse(rows):
    parser = load_parser("bundled", "en")
    assert rows(parser.parse([])) == []
    assert rows(parser.parse(["", " \n"])) == rows(parser.parse_words([[], []])) == [[], []]


@given(st.lists(texts, max_size=8))
def test_a_text_gets_one_valid_tree_a_sentence_whatever_its_batch(rows, batch):
    parser = load_parser("bundled", "en")
    trees = parser.parse(batch)
    assert rows(trees) == [rows(parser.parse([text]))[0] for text in batch]
    assert len(read_conllu(write_conllu(trees), "written")) == len(trees)
    assert (trees.head == 0).sum() == len(trees.sentences) - 1
    assert ((trees.head == 0) == (trees.rel == RELATIONS.index("root"))).all()


@pytest.mark.parametrize("lang", BUNDLED_LANGUAGES)
def test_trees_depend_neither_on_blocks_nor_on_what_is_remembered(lang, tweets, rows, monkeypatch):
    expected = rows(load_parser("bundled", lang).parse(tweets[lang]))
    monkeypatch.setattr(compact, "_WORDS_AT_ONCE", 5)
    monkeypatch.setattr(compact, "_REMEMBERED_TYPES", 8)
    assert rows(compact.CompactParser(bundled("parsers", lang), lang).parse(tweets[lang])) == expected


def test_3000_words_without_a_full_stop():
    assert len(load_parser("bundled", "en").parse([" ".join(f"w{n}" for n in range(3000))])) == 3000


def test_given_words_are_never_cut():
    assert load_parser("bundled", "en").parse_words([["word"] * 300]).sentences.tolist() == [0, 300]


def test_an_unsupported_language():
    with pytest.raises(SynprofileError, match="no bundled parser for the language 'fr'.*--parser stanza"):
        load_parser("bundled", "fr")


@pytest.mark.parametrize("name", ["sentences.onnx", "lexicon.json.gz", "checksums.json"])
def test_a_damaged_file_is_named(tmp_path, name):
    shutil.copytree(bundled("parsers", "en", "tuned"), tmp_path / "tuned")
    (tmp_path / "tuned" / name).write_bytes(b"cut short")
    with pytest.raises(SynprofileError, match=f"{name}: this parser file is missing or damaged"):
        compact.CompactParser(tmp_path, "en")


def test_no_heavy_library_is_imported():
    code = (
        "import sys; from synprofile.parsing import load_parser;"
        "load_parser('bundled', 'it').parse(['ciao']);"
        "print(*{'torch', 'stanza', 'sklearn', 'pandas', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""


@pytest.mark.parametrize("lang", BUNDLED_LANGUAGES)
def test_a_language_is_small_and_holds_no_handles_or_links(lang):
    folder = bundled("parsers", lang)
    assert sum(path.stat().st_size for path in folder.rglob("*")) <= 10_000_000
    lexicon = json.loads(gzip.decompress((folder / "tuned" / "lexicon.json.gz").read_bytes()))
    lemmas = [word for table in lexicon["lemmas"].values() for entry in table.items() for word in entry]
    assert [word for word in lexicon["words"] + lemmas if mask(word) != word] == []


@pytest.mark.parametrize(
    ("name", "floor"),
    [("en/tweebank", 73), ("en/ewt", 80), ("es/gsd", 78), ("it/postwita", 72), ("nl/alpino", 79)],
)
def test_labelled_attachment(corpora, name, floor):
    text = (corpora / "treebanks" / f"{name}-test.conllu").read_text(encoding="utf-8")
    gold = read_conllu(text, name)
    found = read_conllu(reparse_conllu(text, name, load_parser("bundled", name[:2])), name)
    assert 100 * ((gold.head == found.head) & (gold.rel == found.rel)).mean() >= floor


@pytest.mark.parametrize("name", ["en/ewt", "es/gsd", "it/postwita", "nl/alpino"])
def test_all_features_of_a_word(corpora, name):
    text = (corpora / "treebanks" / f"{name}-test.conllu").read_text(encoding="utf-8")
    parsed = reparse_conllu(text, name, load_parser("bundled", name[:2], morphology=True))
    gold, found = (read_conllu(each, name, morphology=True) for each in (text, parsed))
    right = [gold.strings[a] == found.strings[b] for a, b in zip(gold.feats, found.feats, strict=True)]
    assert sum(right) >= 0.94 * len(right)
