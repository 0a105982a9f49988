"""The Stanza adapter, on the bundled models, which are themselves a Stanza folder."""

import json
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest

from synprofile.errors import SynprofileError
from synprofile.parsing import BUNDLED_LANGUAGES, load_parser, prepare
from synprofile.resources import bundled
from synprofile.text.tokens import parser_form, tokenise

FOLDER = str(bundled("parsers"))


def copy_english(folder, lang="en"):
    shutil.copytree(bundled("parsers", "en"), folder / lang, ignore=shutil.ignore_patterns("tuned"))
    resources = json.loads(bundled("parsers", "resources.json").read_text())
    (folder / "resources.json").write_text(json.dumps({lang: resources["en"], "english": {"alias": lang}}))


def edit_resources(folder, change):
    resources = json.loads((folder / "resources.json").read_text())
    change(resources)
    (folder / "resources.json").write_text(json.dumps(resources))


@pytest.fixture
def folder(tmp_path):
    copy_english(tmp_path)
    return tmp_path


def agreement(rows, lang, texts):
    """The share of words with the same form, lemma, tag, head, relation and morphology on both paths."""
    tuned, stanza = (
        [
            word
            for text in rows(load_parser(source, lang, morphology=True).parse(texts))
            for sentence in text
            for word in sentence
        ]
        for source in ("bundled", FOLDER)
    )
    return np.mean([ours == theirs for ours, theirs in zip(tuned, stanza, strict=True)])


@pytest.mark.parametrize("lang", BUNDLED_LANGUAGES)
def test_the_tuned_path_agrees_with_stanza(lang, tweets, rows):
    assert agreement(rows, lang, tweets[lang]) >= 0.99


@pytest.mark.parametrize("lang", BUNDLED_LANGUAGES)
def test_the_tuned_path_agrees_with_stanza_on_real_tweets(lang, corpora, rows):
    files = sorted((corpora / "pan15" / "train" / lang).glob("*.xml"))[:12]
    texts = [tweet.text for file in files for tweet in list(ElementTree.parse(file).iter("document"))[:10]]
    assert agreement(rows, lang, texts) >= 0.99


def test_the_models_load_in_a_plain_pipeline(tweets):
    import stanza

    pipeline = stanza.Pipeline(
        "en", dir=FOLDER, tokenize_pretokenized=True, download_method=None, verbose=False
    )
    forms = [list(map(parser_form, sentence)) for text in tweets["en"] for sentence in tokenise(text, "en")]
    words = list(pipeline(forms).iter_words())
    assert words[2].feats == "Number=Sing" and "nmod:poss" in {word.deprel for word in words}
    heads = [word.head for word in words]
    assert np.mean(heads == load_parser("bundled", "en").parse(tweets["en"]).head) >= 0.99


def test_stored_models_find_their_parsers_under_the_same_names():
    assert load_parser("bundled", "nl", morphology=True).name == "bundled-nl-0b5f0a9a332a-t1"
    assert load_parser(FOLDER, "nl", morphology=True).name == "stanza-nl-8d89463c3400-t1"


def test_nothing_to_parse_and_given_words(rows):
    parser = load_parser(FOLDER, "en")
    assert rows(parser.parse([])) == []
    assert rows(parser.parse([""])) == [[]]
    given = [["New York", "sleeps"], []]
    assert rows(parser.parse_words(given)) == rows(load_parser("bundled", "en").parse_words(given))


def test_the_name_follows_the_weights_not_the_folder_or_the_alias(folder):
    assert load_parser(str(folder), "english").name == load_parser(FOLDER, "en").name
    assert load_parser(FOLDER, "en").name.split("-")[2] != load_parser(FOLDER, "es").name.split("-")[2]


def add_tokeniser(tmp_path):
    from stanza.models import tokenizer
    from stanza.models.tokenization.trainer import Trainer
    from stanza.models.tokenization.vocab import Vocab

    copy_english(tmp_path, "fr")
    config = tokenizer.parse_args(["--lang", "fr", "--shorthand", "fr_test"])
    vocabulary = Vocab([[(letter, 0) for letter in "abc "]], "fr")
    config |= {"feat_funcs": ["space_before"], "feat_dim": 1, "vocab_size": len(vocabulary), "use_mwt": False}
    trainer = Trainer(args=config, vocab=vocabulary, device="cpu")
    for name, weight in trainer.model.named_parameters():  # It ends a token at every character.
        weight.data.fill_({"tok_clf.bias": 9, "sent_clf.bias": -9}.get(name, 0))
    (tmp_path / "fr" / "tokenize").mkdir()
    trainer.save(str(tmp_path / "fr" / "tokenize" / "compact.pt"))
    edit_resources(tmp_path, lambda resources: resources["fr"].update(tokenize={"compact": {}}))


def test_another_language_is_split_by_its_own_tokeniser_around_links_and_mentions(tmp_path, rows):
    add_tokeniser(tmp_path)
    parser, texts = load_parser(str(tmp_path), "fr"), ["abc", "", "a @username,http://url 🇫🇷b"]
    expected = [["a", "b", "c"], [], ["a", "@username", ",", "http://url", "🇫🇷", "b"]]
    assert [[word[0] for s in text for word in s] for text in rows(parser.parse(texts))] == expected
    assert parser.tokens(texts) == [[(word, 1) for word in text] for text in expected]


def test_other_networks_see_words_as_written(tmp_path):
    copy_english(tmp_path, "de")
    (tmp_path / "de/depparse/compact.pt").rename(tmp_path / "de/depparse/gsd.pt")

    def publish(resources):
        resources["de"]["packages"]["default"] |= {"depparse": "gsd", "lemma": "identity"}
        resources["de"]["depparse"] = {"gsd": {}}

    edit_resources(tmp_path, publish)
    words = ["Schifffahrt", "Donaudampfschifffahrtsgesellschaft", "می\u200cروم", "@anna"]
    trees = load_parser(str(tmp_path), "de").parse_words([words])
    assert [trees.strings[lemma] for lemma in trees.lemma] == [*words[:3], "@username"]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (shutil.rmtree, "no such folder"),
        (lambda f: (f / "resources.json").unlink(), "not a Stanza folder"),
        (lambda f: (f / "resources.json").write_text("{"), "resources.json: damaged"),
        (lambda f: edit_resources(f, lambda r: r.pop("en")), "no models for the language 'en'"),
        (lambda f: edit_resources(f, lambda r: r["en"].pop("packages")), "outdated Stanza"),
        (
            lambda f: edit_resources(f, lambda r: r["en"]["packages"]["default"].pop("depparse")),
            "no depparse",
        ),
        (lambda f: (f / "en/pos/compact.pt").unlink(), "compact.pt: this model is missing"),
        (lambda f: (f / "en/pos/compact.pt").write_bytes(b"cut"), "cannot load these models"),
    ],
)
def test_a_bad_folder_gets_one_line(folder, damage, message, capfd):
    damage(folder)
    with pytest.raises(SynprofileError, match=message) as raised:
        load_parser(str(folder), "en")
    assert str(raised.value).startswith(str(folder))
    assert "\n" not in str(raised.value)
    assert capfd.readouterr().err == ""


def test_a_failed_download_gets_one_line(tmp_path, monkeypatch):
    def offline(lang, **options):
        raise ConnectionError("no route\nto anywhere")

    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path))
    monkeypatch.setattr("stanza.download", offline)
    with pytest.raises(SynprofileError, match="cannot download Stanza's models for 'fr': no route$"):
        prepare("stanza", "fr")
