import json
import zipfile
from types import SimpleNamespace

import numpy as np
import pytest

from synprofile import Author, Profiler, SynprofileError
from synprofile.corpus.sources import read_authors
from synprofile.features.passage import Passage
from synprofile.features.sampling import sentences_to_parse, unparsed
from synprofile.learning.recipe import load_recipe
from synprofile.profiling.posts import Posts
from synprofile.profiling.reading import Reader

GERMAN = "ich sehe heute den {} und das ist wirklich {} aber nicht immer so wie am letzten {}"


def test_a_default_model_holds_no_author(model):
    with zipfile.ZipFile(model) as archive:
        document = archive.read("model.json").decode()
        shapes = [np.load(archive.open(name)).shape for name in archive.namelist()[1:]]
    stored = json.loads(document)["model"]
    assert (stored["indexes"], stored["person_keys"]) == ({}, None)
    assert "train-1" not in document
    assert not [shape for shape in shapes if {40, 41} & set(shape)]


def test_a_private_model_has_nothing_of_few_people(run, invent, tmp_path):
    authors = [
        Author(
            str(n),
            invent.tweets(n, g) + ["I saw the zebra there"] * (n < 18),
            labels={"g": g},
            person=f"p{n // 2}",
        )
        for n, g in enumerate(["female", "female", "male", "male"] * 12)
    ]
    for private in (False, True):
        model = Profiler(private=private, jobs=1).fit(authors).model
        words = model.languages["en"].families[0]["words"]
        zebra, saw = (
            words.family.count(Passage([w], "en", unparsed([[[w]]]))).keys[0] for w in ("zebra", "saw")
        )
        assert saw in words.keys
        assert (zebra in words.keys) == (model.person_keys is not None) == (not private)
    authors[0].labels = {"g": "other"}
    with pytest.raises(SynprofileError, match="only 1 people have g = other"):
        Profiler(private=True).fit(authors)
    result = run(
        "train", invent.corpus(tmp_path / "c", 2), "--private", "--config", "paper", "-o", tmp_path / "m"
    )
    assert "can't be private" in result.err


@pytest.mark.parametrize(
    "command", [("train", "-o", "m"), ("evaluate", "--cv", 2), ("evaluate", "-m", "bundled")]
)
def test_posts_are_cached_only_when_asked(run, root, tmp_path, cache_folder, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    assert run(*command, root / "data/sample", "-j", 1).code == 0
    assert not list(cache_folder.rglob("*"))
    run(*command, root / "data/sample", "-j", 1, "--cache")
    assert list(cache_folder.rglob("*.trees"))


def test_a_language_without_a_parser_trains_on_the_other_families(caplog):
    def posts(seed, word):
        nouns = np.random.default_rng(seed).choice(
            ["Hund", "Garten", "Zug", "Wald", "Tag", "See", "Berg"], (8, 3)
        )
        return [f"{a} {b}: " + GERMAN.format(c, word, a) for a, b, c in nouns]

    authors = [
        Author(str(n), posts(n, word), labels={"y": word}) for n, word in enumerate(["schön", "traurig"] * 12)
    ]
    profiler = Profiler(jobs=1).fit(authors)
    assert "no parser for 'de', so its model has no syntax" in caplog.text
    assert profiler.predict({"a": posts(99, "traurig"), "b": posts(98, "schön")}).y.tolist() == [
        "traurig",
        "schön",
    ]


@pytest.mark.parametrize(("config", "advice"), [("paper", "use the default one"), ("default", "a sample")])
def test_what_cannot_fit_is_refused_before_the_work(corpus, monkeypatch, config, advice):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=1000))
    monkeypatch.setattr("synprofile.profiling.extraction._extract_batch", None)
    with pytest.raises(SynprofileError, match=f"40 authors needs about.*{advice}"):
        Profiler(config).fit(corpus)


def test_the_sample_to_parse_has_every_sentence_about_oneself():
    sentences = [["a"] * 3, ["b"] * 3, ["c"], ["Estoy", "cansada"], ["d"]]
    assert sentences_to_parse(sentences, "es", 5) == [0, 1, 3]
    assert sentences_to_parse(sentences, "en", 5) == [0, 1]


def test_features_do_not_depend_on_the_batch(root):
    reader = Reader(load_recipe("default"), "bundled")
    (author,) = read_authors([root / "data/sample/sample-es-1.xml"])
    batch = [
        Posts(texts, "es", 0.1) for texts in (author.posts[:3], author.posts * 3, ["a"], author.posts[3:20])
    ]
    texts = reader.texts(batch)
    assert len(texts[1].parsed.trees) < len(texts[1].whole.trees)
    for posts, sample in zip(batch, reader.samples(texts), strict=True):
        for name, alone in reader.sample(reader.texts([posts])[0]).features.items():
            assert np.array_equal(alone.keys, sample.features[name].keys), name
            assert np.array_equal(alone.counts, sample.features[name].counts), name


def test_ages_give_years_with_an_interval_and_pans_groups(invent):
    def tweets(seed, age):
        return invent.tweets(seed, score=(age - 18) / 5)

    ages = np.random.default_rng(0).integers(18, 68, 60)
    cells = [f"{age // 10}0-{age // 10}9" if n % 2 else age for n, age in enumerate(ages)]
    profiler = Profiler(jobs=1).fit(
        [Author(str(n), tweets(n, a), labels={"age": cells[n]}) for n, a in enumerate(ages)]
    )
    young, old = profiler.predict({"young": tweets("y", 21), "old": tweets("o", 62)}).itertuples()
    assert young.age_low < 24 and young.age < 33 and old.age_low < 62 < old.age_high + 3
    assert (young.age_group in ("18-24", "25-34"), old.age_group) == (True, "50-xx")
