from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synprofile import Author, Profiler
from synprofile.learning.examples import deal_folds
from synprofile.profiling.model import remember
from synprofile.profiling.persons import group


def persons_of(authors):
    examples, _ = Profiler(jobs=1, cache=False).examples(authors)
    return group(examples, remember(examples)).tolist()


def files(invent, people, each, **fields):
    genders = ["female", "male"]
    return [
        Author(
            f"{p:02}-{f}",
            invent.tweets(f"{p} {f}", genders[p % 2], person=f"p{p}"),
            labels={"gender": genders[p % 2]},
            **fields,
        )
        for p in range(people)
        for f in range(each)
    ]


def test_a_persons_files_are_found_by_their_text(invent):
    assert persons_of(files(invent, 15, 2)) == [row // 2 for row in range(30)]


def test_a_shared_class_is_no_evidence(invent):
    assert persons_of(files(invent, 30, 1)) == list(range(30))


def test_the_person_column_decides(invent):
    authors = files(invent, 6, 2)
    for row, author in enumerate(authors):
        author.person = str(row % 3)
    assert persons_of(authors) == [row % 3 for row in range(12)]


def test_a_rare_row_of_labels_is_evidence():
    rows = [dict.fromkeys("abcde", float(n)) for n in (1, 2, 3, 4, 1)]
    assert group([Author(str(n), [], labels=row) for n, row in enumerate(rows)], {}).tolist() == [
        0,
        1,
        2,
        3,
        0,
    ]


def test_a_file_as_a_stranger_is_as_if_its_persons_others_were_never_there(invent):
    examples, _ = Profiler(jobs=1, cache=False).examples(files(invent, 4, 3))
    memory = remember(examples)["en"]
    kernel, own = np.linalg.inv(memory.precision), np.arange(12) < 3
    for row, likeness in enumerate(memory.as_strangers(own)):
        kept = [row, *range(3, 12)]
        smaller = replace(memory, precision=np.linalg.inv(kernel[np.ix_(kept, kept)]))
        assert likeness[3:] == pytest.approx(smaller.among()[0, 1:], abs=1e-4)


def test_a_known_person_gets_their_own_labels_and_a_stranger_does_not(invent, tmp_path):
    profiler = Profiler(jobs=1, cache=False).fit(invent.corpus(tmp_path / "train", 12, files=2))
    truth = [line.split(",") for line in (tmp_path / "train/truth.csv").read_text().splitlines()[1::2]]
    for person, (_, gender, score, coin) in enumerate(truth[:4]):
        (again,) = profiler.profiles(invent.tweets("later", gender, int(score), person=f"p{person}"))
        assert again.known > 0.5
        assert again.estimates["coin"].best == coin
    (stranger,) = profiler.profiles(invent.tweets("stranger", "male", 5))
    assert stranger.known is None


@given(st.lists(st.integers(0, 12), min_size=1), st.integers(2, 5))
def test_folds_keep_people_whole_and_even(persons, count):
    persons = np.array(persons)
    folds = deal_folds(persons, [persons % 2], count)
    assert all(len(set(folds[persons == person])) == 1 for person in persons)
    sizes = [len(set(persons[folds == fold])) for fold in range(count)]
    assert max(sizes) - min(sizes) == pytest.approx(0, abs=1)
