import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synprofile import Author, Profiler
from synprofile.corpus.sources import read_authors
from synprofile.features.counts import CountCollector
from synprofile.features.passage import Passage
from synprofile.learning.folds import deal_folds
from synprofile.profiling import persons
from synprofile.profiling.posts import Posts
from synprofile.profiling.recognition import IDENTITY_FAMILY, AuthorIndex


def collected(family, parts):
    collector = CountCollector()
    for texts in parts:
        collector.add(family.count(Passage(texts, "en")))
    return collector.finish()


def people_of(authors):
    halves = [
        half for author in authors for half in Posts.of(replace(author, lang=author.lang or "en")).halves()
    ]
    return persons.find_people(
        [replace(author, lang="en") for author in authors], collected(persons.FAMILY, halves)
    )


def persons_of(authors):
    return people_of(authors).numbers.tolist()


def files(invent, people, each):
    genders = ["female", "male"]
    return [
        Author(
            f"{p:02}-{f}",
            invent.tweets(f"{p} {f}", genders[p % 2], person=f"p{p}"),
            labels={"gender": genders[p % 2]},
        )
        for p in range(people)
        for f in range(each)
    ]


def test_a_persons_files_are_found_by_their_text(invent):
    assert persons_of(files(invent, 15, 2)) == [row // 2 for row in range(30)]


def test_a_large_corpus_is_compared_in_blocks(invent, monkeypatch):
    monkeypatch.setattr(persons, "BLOCK", 20)
    authors = random.Random(0).sample(files(invent, 30, 2), 60)
    assert [ids for ids, _ in people_of(authors).joined] == [[f"{p:02}-0", f"{p:02}-1"] for p in range(30)]


def test_a_shared_class_is_no_evidence(invent):
    assert persons_of(files(invent, 30, 1)) == list(range(30))
    alike = [
        Author(
            f"{g}{n}",
            [
                t.split(",")[0][:40] + f" {g} words" * (k % 2)
                for k, t in enumerate(invent.tweets(f"{g}{n}", person="all"))
            ],
            labels={"y": g},
        )
        for g in ("early", "late")
        for n in range(15)
    ]
    assert persons_of(alike) == list(range(30))


def test_labels_alone_never_join_files(invent):
    authors = files(invent, 40, 1)
    for row, author in enumerate(authors):
        author.labels = {name: f"{name} {row // 2}" for name in ("country", "currency", "zone", "capital")}
    assert persons_of(authors) == list(range(40))


def test_copies_are_joined_whatever_their_labels(invent):
    authors = files(invent, 10, 1)
    authors.append(Author("copy", authors[0].posts[2:], labels={"gender": "male"}))
    assert people_of(authors).joined == [(["00-0", "copy"], persons.BY_COPY)]


def test_the_person_column_decides(invent):
    authors = files(invent, 6, 2)
    for row, author in enumerate(authors):
        author.person = str(row % 3)
    assert persons_of(authors) == [row % 3 for row in range(12)]


def test_train_says_what_it_joined_and_can_be_overruled(run, invent, tmp_path):
    arguments = (
        "train",
        invent.corpus(tmp_path / "c", 6, files=4),
        "--label",
        "coin",
        "-j",
        1,
        "-o",
        tmp_path / "m",
    )
    joined, apart = run(*arguments).err, run(*arguments, "--no-join").err
    assert "c-0-0, c-0-1, c-0-2, c-0-3" in joined and persons.BY_WORDS in joined
    assert "held out (6)" in joined and "no evidence" in joined
    assert "held out (24)" in apart and "no evidence" not in apart


@pytest.mark.parametrize("seed", range(4))
def test_a_few_real_people_with_many_small_files_give_no_evidence(corpora, seed):
    paths = random.Random(seed).sample(sorted((corpora / "pan18-en").glob("*.xml")), 6)
    authors = [
        Author(f"{person}-{part}", author.posts[10 * part : 10 * part + 10], labels={"y": "ab"[person % 2]})
        for person, author in enumerate(read_authors(paths))
        for part in range(10)
    ]
    quality = Profiler(jobs=1).fit(authors).model.languages["en"].predictors["y"].quality
    assert quality.persons <= 12
    assert not quality.evidence


def test_real_strangers_with_related_labels_stay_apart(corpora):
    truth = dict(line.split(";", 1) for line in (corpora / "pan17-es/truth.txt").read_text().splitlines())
    authors = list(read_authors(sorted((corpora / "pan17-es").glob("*.xml"))[:120]))
    for author in authors:
        gender, country = truth[author.id].split(";")
        author.labels = {"gender": gender, "country": country, "money": country[:3], "zone": country[-1]}
    assert max(persons_of(authors)) + 1 >= 118


def test_a_file_as_a_stranger_is_as_if_its_persons_others_were_never_there(invent):
    authors = files(invent, 4, 3)
    counts = collected(IDENTITY_FAMILY, [author.posts for author in authors])
    index = AuthorIndex.of(counts, [author.labels for author in authors], np.arange(12) // 3)
    kernel, own = np.linalg.inv(index.precision), np.arange(12) < 3
    for row, likeness in enumerate(index.as_strangers(own)):
        kept = [row, *range(3, 12)]
        smaller = replace(index, precision=np.linalg.inv(kernel[np.ix_(kept, kept)]))
        assert likeness[3:] == pytest.approx(smaller.among()[0, 1:], abs=1e-4)


def test_only_pan15_gives_a_known_person_their_own_labels(invent, tmp_path):
    corpus = invent.corpus(tmp_path / "train", 12, files=2)
    profiler, default = (Profiler(config, jobs=1).fit(corpus) for config in ("pan15", "default"))
    truth = [line.split(",") for line in (corpus / "truth.csv").read_text().splitlines()[1::2]]
    for person, (_, gender, score, coin) in enumerate(truth[:4]):
        tweets = invent.tweets("later", gender, int(score), person=f"p{person}")
        (again,) = profiler.profiles(tweets)
        assert again.known > 0.5
        assert again.estimates["coin"].best == coin
        assert next(default.profiles(tweets)).known is None
    (stranger,) = profiler.profiles(invent.tweets("stranger", "male", 5))
    assert stranger.known is None


@given(st.lists(st.integers(0, 12), min_size=1), st.integers(2, 5))
def test_folds_keep_people_whole_and_even(persons, count):
    persons = np.array(persons)
    folds = deal_folds(persons, [persons % 2], count)
    assert all(len(set(folds[persons == person])) == 1 for person in persons)
    sizes = [len(set(persons[folds == fold])) for fold in range(count)]
    assert max(sizes) - min(sizes) == pytest.approx(0, abs=1)
