"""Stanza's own download code, with files that are written here in place of those that it would fetch."""

import json
from pathlib import Path

import pytest

from synprofile.corpus.author import Author
from synprofile.errors import Failure, SynprofileError, UnsupportedLanguage
from synprofile.parsing import prepare
from synprofile.profiling.downloads import with_downloads

POSTS = {
    "de": "Wir haben gestern den ganzen Abend über das neue Buch gesprochen",
    "fi": "Me puhuimme eilen koko illan uudesta kirjasta ja sen kirjoittajasta",
    "th": "เมื่อวานเราคุยกันเรื่องหนังสือเล่มใหม่ตลอดทั้งเย็น",
    "zh-hans": "我们昨天整个晚上都在讨论这本新书的内容",
    "zh-hant": "我們昨天整個晚上都在討論這本新書的內容",
}


def entry(*processors, **others):
    models = {processor: {"ud": {"md5": ""}} for processor in processors}
    return {"packages": {"default": dict.fromkeys(processors, "ud") | others}, **models}


RESOURCES = {
    "url": "{lang}/{filename}",
    "de": entry("tokenize", "mwt", "pos", "lemma", "depparse"),
    "th": entry("tokenize", "pos", "depparse", lemma="identity"),
    "zh-hans": entry("tokenize", "pos", "lemma", "depparse"),
    "zh-hant": entry("tokenize", "pos", "lemma", "depparse"),
    "my": entry("tokenize"),
}


@pytest.fixture
def fetched(tmp_path, monkeypatch):
    """The models that were fetched, as `lang/processor`."""
    models = []

    def request_file(url, path, *arguments, **options):
        path = Path(path)
        if path.name != "resources.json" and not path.exists():
            models.append(path.parent.relative_to(tmp_path).as_posix())
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(RESOURCES))

    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path))
    monkeypatch.setattr("stanza.resources.common.request_file", request_file)
    return models


def authors(*langs):
    return [Author(lang, [POSTS[lang]], source=f"{lang}.txt") for lang in langs]


def test_models_are_downloaded_once(fetched, monkeypatch):
    prepare("stanza", "de")
    assert sorted(fetched) == ["de/depparse", "de/lemma", "de/mwt", "de/pos", "de/tokenize"]
    monkeypatch.delattr("stanza.download")
    prepare("stanza", "de")


def test_the_identity_lemmatiser_is_not_asked_for(fetched):
    prepare("stanza", "th")
    assert sorted(fetched) == ["th/depparse", "th/pos", "th/tokenize"]


@pytest.mark.parametrize("lang", ["fi", "my"])
def test_nothing_is_fetched_for_a_language_without_a_parser(fetched, lang):
    with pytest.raises(UnsupportedLanguage, match=f"language {lang!r}"):
        prepare("stanza", lang)
    assert fetched == []


def test_an_author_in_a_language_that_stanza_lacks_stops_no_other(fetched):
    failure, author = with_downloads(authors("fi", "de"), "stanza", None)
    assert (failure.source, failure.kind, author.id) == ("fi.txt", UnsupportedLanguage, "de")


def test_without_a_network_only_those_fail_whose_models_are_missing(fetched, monkeypatch):
    def offline(*arguments, **options):
        raise ConnectionError("no route")

    prepare("stanza", "de")
    monkeypatch.setattr("stanza.resources.common.request_file", offline)
    failure, author = with_downloads(authors("th", "de"), "stanza", None)
    assert isinstance(failure, Failure) and isinstance(author, Author)
    assert failure.kind is SynprofileError and "cannot download" in failure.cause


def test_only_the_languages_asked_for_are_downloaded(fetched):
    given = authors("th", "de")
    assert list(with_downloads(given, "stanza", None, {"de"})) == given
    assert {model.split("/")[0] for model in fetched} == {"de"}


@pytest.mark.parametrize("lang", ["zh-hans", "zh-hant"])
@pytest.mark.parametrize("named", [False, True])
def test_chinese_gets_the_models_of_its_script(fetched, lang, named):
    assert list(with_downloads(authors(lang), "stanza", lang if named else None)) == authors(lang)
    assert {model.split("/")[0] for model in fetched} == {lang}
