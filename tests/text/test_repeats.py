import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synprofile.text.normalise import clean
from synprofile.text.repeats import distinct, distinct_by_place

SENTENCE = "The ferry leaves before the bakery opens"
OTHER = "Nobody told me that owls can swim"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("thanks!", "@username Thanks :) http://url"),
        ("It is 17.3 degrees at 19:30", "It is 9 degrees at 08:00"),
        ("Just checked in at Joe's Pizza Place", "Just checked in at The Old Harbour Museum Of Art"),
        ("my cat ate the whole cake this morning", "my neighbour ate the whole shed this morning"),
        ("Hoy corrí 5 km por el río con mi perro", "Hoy corrí 12 km por el parque con mi perro"),
        ("🌿🌺", "🌿🌺"),
    ],
)
def test_posts_of_one_template_count_once(first, second):
    assert distinct_by_place([first, OTHER, second, first]) == {0: first, 1: OTHER}


def test_posts_that_only_share_a_phrase_all_stay():
    posts = [
        "I don't know why the trains are always late",
        "I don't know why anyone would buy a green sofa",
        "good morning",
        "good night",
        "BIG NEWS TODAY",
        "BIG STORM COMING",
        ":)",
        "!!!",
        "no no no",
        f"{SENTENCE}, and {OTHER}",
        f"{SENTENCE}, and {OTHER}, or so he wrote, but every zoo keeper whom we asked has laughed at us",
    ]
    assert distinct(posts) == posts


@pytest.mark.parametrize("stop", ["", ".", "!\n"])
@pytest.mark.parametrize("times", [2, 200])
def test_a_sentence_repeated_in_a_post_counts_once(stop, times):
    assert distinct([clean(f"{SENTENCE}{stop} " * times)]) == [clean(SENTENCE + stop)]


def test_what_surrounds_a_repeat_stays():
    assert distinct([f"Well. {f'{SENTENCE}. ' * 9}The end."]) == [f"Well. {SENTENCE}. The end."]
    assert distinct([f"{SENTENCE}. {OTHER}. {SENTENCE}. The end."]) == [f"{SENTENCE}. {OTHER}. The end."]
    assert distinct([" ".join(["buy now"] * 300)]) == ["buy now"]


def test_long_texts_from_one_vocabulary_are_untouched():
    chance = random.Random(0)
    words = [first + second for first in "abcdefgh" for second in "abcdefgh"]
    essays = [" ".join(chance.choices(words, k=2000)) for _ in range(10)]
    assert distinct(essays) == essays


@given(st.lists(st.lists(st.sampled_from(["a", "b", "Cd", "e.", "7", "é", "@username"])).map(" ".join)))
def test_nothing_is_added_and_doubling_changes_nothing(posts):
    kept = distinct_by_place(posts)
    assert bool(kept) == bool(posts)
    for place, text in kept.items():
        words = iter(posts[place].split())
        assert all(word in words for word in text.split())
    assert distinct_by_place(posts * 2) == kept
