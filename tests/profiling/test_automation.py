import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synprofile.corpus.sources import read_authors
from synprofile.profiling.automation import automation_score, seems_automated
from synprofile.text.normalise import clean, mask

PLACES = ["Northgate", "Old Harbour", "San Telmo", "Vale", "Monte Alto", "Zuiderpark"]
TEMPLATES = {
    "en": "Now hiring: Engineer {number} in {place} http://url #jobs #hiring",
    "es": "Sismo de {number}.2 a 14 km de {place} http://url #sismo",
    "it": "Meteo {place}: {number} gradi, vento debole http://url #meteo",
    "nl": "P{number} Ambulance naar {place} (rit 20{number}) http://url #p2000",
}


def feed(lang, count):
    chance = random.Random(0)
    return [
        TEMPLATES[lang].format(number=chance.randrange(30), place=chance.choice(PLACES)) for _ in range(count)
    ]


@pytest.fixture(scope="module")
def people(root):
    authors = read_authors([root / "data/sample"])
    return [([mask(clean(post)) for post in author.posts], author.lang) for author in authors]


@pytest.mark.parametrize("lang", TEMPLATES)
@pytest.mark.parametrize("count", [10, 100, 1000])
def test_a_feed_seems_automated(lang, count):
    assert seems_automated(feed(lang, count), lang)


def test_people_do_not_however_their_posts_were_collected(people):
    assert len(people) == 8
    for posts, lang in people:
        for form in (posts, posts[:10], [f"{post} #Election" for post in posts], posts + ["http://url"] * 90):
            assert not seems_automated(form, lang)


def test_too_few_posts_and_other_languages_are_not_judged():
    assert not seems_automated(feed("en", 2), "en")
    assert not seems_automated(feed("en", 100), "fr")


def test_order_changes_nothing(people):
    posts = [post for own, _ in people for post in own]
    assert automation_score(posts, "en") == automation_score(posts[::-1], "en")


@given(st.lists(st.text().map(clean), max_size=6))
def test_any_text_has_a_score(posts):
    assert not math.isnan(automation_score(posts, "es"))
