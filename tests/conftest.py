import logging
import random
from pathlib import Path
from types import SimpleNamespace
from xml.sax.saxutils import escape

import pytest
from hypothesis import settings

import synprofile
from synprofile.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def corpora():
    """The real corpora, which are not part of the project."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real corpora are not in ../shared/data")
    return folder


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("SYNPROFILE_CACHE", str(folder))
    return folder


NOUNS = """garden kitchen market river window ticket station coffee letter morning office bridge concert
library weekend dinner picture journey bottle village meeting project holiday teacher neighbour football
painting bicycle umbrella mountain sandwich keyboard lantern harbour blanket orchard chimney theatre"""
VERBS = "saw found liked missed cleaned painted visited bought opened wanted needed watched"
FRAMES = [
    "I {v} the {n} near the {m} today",
    "We finally {v} a {n} and it was better than the {m}",
    "My friend {v} that {n} because the {m} was closed",
    "Have you {v} the new {n} behind our {m}?",
    "They never {v} any {n}, but I think about the {m} often",
]
HABITS = {"female": "so lovely", "male": "pretty solid"}


def invented_tweets(seed, gender=None, score=None, count=30, person=None):
    """Gender and score leave traces. A person has a pet phrase, which shows in all of their files."""
    chance = random.Random(seed)
    own = random.Random(f"person {person or seed}")
    pet = " ".join(
        "".join(own.choices("bdfgklmnprst", k=2)) + own.choice(["ay", "ow", "ing"]) for _ in range(6)
    )
    tweets = []
    for _ in range(count):
        first, second = chance.sample(NOUNS.split(), 2)
        tweet = chance.choice(FRAMES).format(v=chance.choice(VERBS.split()), n=first, m=second)
        if gender and chance.random() < 0.3:
            tweet += f", {HABITS[gender]}"
        if score is not None:
            tweet += " and I am wide awake" if chance.random() < score / 10 else " and I am half asleep"
        if chance.random() < 0.2:
            tweet += f" {pet}"
        tweets.append(tweet)
    return tweets


def write_author(folder, id, tweets, lang="en"):
    folder.mkdir(parents=True, exist_ok=True)
    documents = "".join(f"<document>{escape(tweet)}</document>" for tweet in tweets)
    path = folder / f"{id}.xml"
    path.write_text(f'<author lang="{lang}">{documents}</author>', encoding="utf-8")
    return path


def write_corpus(folder, count, start=0, files=1):
    """`gender` and `score` can be learnt from the text; `coin` is noise."""
    rows = ["id,gender,score,coin"]
    for person in range(start, start + count):
        chance = random.Random(f"labels {person}")
        gender, score = ["female", "male"][person % 2], chance.randrange(11)
        coin = ["heads", "tails"][person // 2 % 2]
        for file in range(files):
            id = f"{folder.name}-{person}-{file}"
            write_author(folder, id, invented_tweets(id, gender, score, person=f"p{person}"))
            rows.append(f"{id},{gender},{score},{coin}")
    (folder / "truth.csv").write_text("\n".join(rows))
    return folder


@pytest.fixture(scope="session")
def invent():
    return SimpleNamespace(tweets=invented_tweets, author=write_author, corpus=write_corpus)


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("invented") / "train", 40)


@pytest.fixture(scope="session")
def strangers(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("invented") / "test", 12, start=100)


@pytest.fixture(scope="session")
def model(corpus):
    """The file of a model trained on `corpus` with the default recipe."""
    path = corpus.parent / "invented.model"
    synprofile.Profiler(jobs=1, cache=False).fit(corpus).save(path)
    return path


@pytest.fixture
def run(capsys):
    """Run the command in this process."""

    def command(*arguments):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as end:
            code = end.code or 0
        finally:
            log = logging.getLogger("synprofile")
            log.handlers, log.propagate = [], True
        captured = capsys.readouterr()
        return SimpleNamespace(code=code, out=captured.out, err=captured.err)

    return command
