"""A model says less, down to nothing, about text that it can't judge."""

import random

import numpy as np
import pytest
from msgspec.structs import replace

import synprofile
from synprofile import Author, Profiler
from synprofile.corpus.sources import read_authors
from synprofile.learning.recipe import Corpus, load_recipe

CONTRACT = """Subject to Section 4, the Licensee shall indemnify the Licensor against any claim, loss or
liability arising under this Agreement, whether in contract, tort or otherwise; provided, however, that no
such obligation shall extend to third parties, consequential losses, patents pending, prior notices, wilful
default, statutory warranties, export controls or trade secrets, except as expressly set forth herein."""
NEWS = """council budget storm warning market rally election result factory closure school funding airport
delay court ruling housing plan energy price hospital strike river flood museum opening transport review"""


def contract():
    chance = random.Random(0)
    return [" ".join(chance.sample(CONTRACT.split(), 30)) for _ in range(30)]


def test_certainty_falls_with_familiarity_in_a_users_model(model, invent):
    tweets = invent.tweets("mixed", "female", 5)
    table = Profiler.load(model).predict(
        {"own": tweets, "mixed": tweets + contract()[:9], "other": contract()}, "en"
    )
    own, mixed, other = table.itertuples()
    assert own.familiarity > 0.8 > mixed.familiarity > other.familiarity
    assert own.gender_probability > mixed.gender_probability > 0.5
    assert own.score_high - own.score_low < mixed.score_high - mixed.score_low
    assert (np.isnan(other.gender_probability), other.gender_note) == (True, "unlike the training text")


def test_repeats_count_once(model, invent):
    tweets, profiler = invent.tweets("once", "male", 5, count=8), Profiler.load(model)
    once, often = profiler.profiles({"once": tweets, "often": tweets + tweets[:1] * 50})
    assert once.estimates == often.estimates
    assert (often.tweets, often.repeats - once.repeats) == (58, 50)


@pytest.mark.parametrize(
    "posts",
    [["I watched the match with my wife and had a beer."] * 200, ["I love my new dress so much. " * 200]],
)
def test_one_sentence_over_and_over_gets_no_estimate_but_a_pan_file(run, invent, tmp_path, posts):
    result = run(
        "profile", invent.author(tmp_path, "echo", posts), "-o", tmp_path / "out", "--format", "json"
    )
    assert '"estimate": "' not in result.out
    assert result.code == 0
    assert 'gender="' in (tmp_path / "out/echo.xml").read_text()


def test_automated_text_gets_no_estimates_unless_asked():
    chance = random.Random(0)
    feed = [f"{' '.join(chance.sample(NEWS.split(), 8)).title()} https://t.co/a{n} #news" for n in range(100)]
    (row,) = synprofile.profile(feed, lang="en").itertuples()
    assert {row.gender_note, row.age_note, row.open_note} == {"the text seems automated"}
    assert synprofile.profile(feed, lang="en", automated=True).gender_note[0] != row.gender_note


def test_evidence_is_judged_for_each_genre(invent):
    def author(n, corpus, score):
        posts = invent.tweets(f"{corpus}{n}", count=50, score=score if corpus == "diary" else 5)
        style = "" if corpus == "diary" else "Lol!!! @bob omg... "
        return Author(
            f"{corpus}{n}", [style + post for post in posts], labels={"level": float(score)}, corpus=corpus
        )

    corpora = {"diary": Corpus(genre="essays"), "chat": Corpus(genre="tweets")}
    recipe = replace(load_recipe("default"), corpora=corpora)
    profiler = Profiler(recipe, jobs=1).fit([author(n, c, n % 11) for c in corpora for n in range(40)])
    diary, chat = profiler.predict([author(100, corpus, 10) for corpus in corpora]).itertuples()
    assert (diary.nearest_corpus, chat.nearest_corpus, chat.level_note) == ("diary", "chat", "no evidence")
    assert diary.level > 7


def test_the_sample_authors_are_familiar_people(root):
    table = synprofile.profile(list(read_authors([root / "data/sample"])))
    assert table.gender.notna().all()
    assert table.familiarity.min() > 0.5
