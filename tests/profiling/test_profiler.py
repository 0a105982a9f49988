import random

import numpy as np
import pytest

import synprofile
from synprofile import Author, Profiler, SynprofileError
from synprofile.corpus.labels.corpora import read_corpus
from synprofile.features import family
from synprofile.parallel import batches, workers
from synprofile.profiling.posts import Posts
from synprofile.profiling.reading import Reader, score


@pytest.fixture(scope="module")
def profiler(model):
    return Profiler.load(model, jobs=1)


def one(profiler, tweets, **options):
    (result,) = profiler.profiles(tweets, **options)
    return result


def test_learns_a_class_and_a_number_but_not_noise(profiler, strangers):
    gold = {author.id: author.labels for author in read_corpus([strangers])}
    table = profiler.predict(strangers)
    assert table.gender.tolist() == [gold[id]["gender"] for id in table.id]
    assert np.corrcoef(table.score, [gold[id]["score"] for id in table.id])[0, 1] > 0.7
    assert table.coin.isna().all()
    assert set(table.coin_note) == {"no evidence"}


def test_less_text_is_less_sure(profiler, invent):
    tweets = invent.tweets("short", "female", 8)
    few, many = (one(profiler, part).estimates["score"].interval for part in (tweets[:2], tweets))
    assert few[1] - few[0] > many[1] - many[0]


def test_order_handles_and_links_change_nothing(profiler, invent):
    tweets = invent.tweets("same", "male", 3)
    first = [f"@ann {tweet} https://t.co/abc" for tweet in tweets]
    second = [f"@Bob_99 {tweet} http://example.org/x?y=1" for tweet in random.Random(0).sample(tweets, 30)]
    assert one(profiler, first).estimates == one(profiler, second).estimates


def test_posts_in_another_language_are_left_out(profiler, invent):
    tweets = invent.tweets("mixed", "male", 3)
    mixed = one(profiler, [*tweets, "Je ne sais pas pourquoi il pleut toujours le dimanche matin"])
    assert mixed.estimates == one(profiler, tweets).estimates
    assert mixed.left_out == {"posts in another language": 1}


def test_catalan_counts_as_spanish_only_where_the_file_says_so():
    posts = ["Aquesta tarda anirem a passejar per la platja amb els nens, si no plou gaire"] * 5
    assert Posts.of(Author("a", posts, lang="es")).lang == "es"
    assert Posts.of(Author("a", posts)).lang == "ca"


def test_a_prolific_author_is_scored_in_slices(profiler, invent):
    result = one(profiler, invent.tweets("long", "female", 9, count=400))
    assert (result.tweets, result.estimates["gender"].best) == (400, "female")
    assert result.estimates["score"].best > 6


def test_slices_are_shared_out_without_changing_the_profile(profiler, model, invent, monkeypatch):
    monkeypatch.setattr(batches, "_MANY_PARTS", 2)
    monkeypatch.setattr(workers, "usable_cores", lambda: 2)
    monkeypatch.setattr(workers, "FEW", 1)
    monkeypatch.setattr("synprofile.profiling.prediction._WORDS_AT_ONCE", 2000)
    pools, start = [], workers._process_pool
    monkeypatch.setattr(workers, "_process_pool", lambda *args: pools.append(args) or start(*args))
    tweets = invent.tweets("long", "female", 9, count=2000)
    assert one(Profiler.load(model), tweets, explain=True) == one(profiler, tweets, explain=True)
    assert len(pools) == 1


def test_weights_by_chi_square_need_many_authors_and_survive_saving(invent, tmp_path, monkeypatch):
    def factors(profiler):
        return profiler.model.languages["en"].predictors["gender"].svms[0].parts["words"].selection

    corpus = invent.corpus(tmp_path / "train", 24)
    assert factors(Profiler(jobs=1, cache=False).fit(corpus)) is None
    monkeypatch.setattr(family, "MIN_ROWS_TO_WEIGH", 24)
    trained = Profiler(jobs=1, cache=False).fit(corpus)
    assert factors(trained).max() == pytest.approx(24**0.25, rel=0.1)
    trained.save(tmp_path / "model")
    for gender in ("female", "male"):
        tweets = invent.tweets("weighed", gender, 5)
        estimates = one(Profiler.load(tmp_path / "model"), tweets).estimates
        assert estimates == one(trained, tweets).estimates
        assert estimates["gender"].best == gender


@pytest.mark.parametrize("count", [30, 200])
@pytest.mark.parametrize("label", ["gender", "score"])
def test_explanations_add_up_to_the_prediction(profiler, invent, label, count):
    tweets = invent.tweets("why", "female", 7, count=count)
    result = one(profiler, tweets, explain=True)
    estimate, explanation = result.estimates[label], result.explanations[label]

    # What is left of the prediction without its features must be what an empty vector gets.
    learnt, reader = profiler.model.languages["en"], Reader(profiler.model.recipe, "bundled")
    posts = Posts.of(Author("a", tweets)).without_repeats()
    samples = list(map(reader.sample, reader.texts(posts.slices(max(1, posts.words // 1000)))))
    scores, predictor = score(learnt, samples).averaged(np.zeros(1, int)), learnt.predictors[label]
    vectors = learnt.vectors({name: [counts] for name, counts in samples[0].features.items()})
    empty = [{name: matrix * 0 for name, matrix in own.items()} for own in vectors]
    context = learnt.context(scores.familiarities, scores.lengths)
    (rest,) = predictor.estimates(predictor.scores(learnt.families, empty, 1), context)

    def amount(found):
        chances = found.probabilities
        return np.log(chances["female"] / chances["male"]) if chances else found.best

    assert sum(explanation.totals.values()) == pytest.approx(amount(estimate) - amount(rest), abs=1e-3)
    planted = "lovely" if label == "gender" else "awake"
    assert any(planted in reason.feature.text and reason.feature.weight > 0 for reason in explanation.reasons)
    assert "coin" not in result.explanations


def test_the_marked_words_are_the_ngram(profiler, invent):
    reasons = one(profiler, invent.tweets("tree", "female", 9), explain=True).explanations["gender"].reasons
    drawn = [reason for reason in reasons if reason.sentence]
    assert drawn
    for reason in drawn:
        marked, heads = reason.sentence.marked, reason.sentence.heads
        assert sum(heads[word] - 1 not in marked for word in marked) == 1
        assert len(marked) == 1 + reason.feature.text.replace("\\,", "").count(
            ","
        ) + reason.feature.text.count("[")


@pytest.mark.parametrize("config", ["paper", "default"])
def test_awkward_labels(config, invent):
    labels = [{"same": "x", "fixed": 0.1, "rare": "a" if n else "b", "open": n / 20} for n in range(6)]
    labels[5]["alone"] = 3.0
    authors = [Author(str(n), invent.tweets(n, count=8), labels=row) for n, row in enumerate(labels)]
    estimates = one(Profiler(config, cache=False).fit(authors), invent.tweets("new")).estimates
    assert (estimates["same"].best, estimates["rare"].best) == ("x", "a")
    assert (estimates["fixed"].best, estimates["alone"].best) == pytest.approx((0.1, 3))
    assert 0 <= estimates["open"].best <= 0.25
    assert not any(estimates[label].evidence for label in ("same", "fixed", "rare", "alone"))


@pytest.mark.parametrize("config", ["paper", "default"])
def test_a_corpus_of_one_author(config, invent):
    author = Author("only", invent.tweets(1), labels={"gender": "male", "stable": 0.2})
    estimates = one(Profiler(config, cache=False).fit([author]), invent.tweets(2)).estimates
    assert {label: (e.best, e.evidence) for label, e in estimates.items()} == {
        "gender": ("male", False),
        "stable": (0.2, False),
    }


def test_an_empty_selection_gives_the_largest_class(tmp_path, invent):
    recipe = tmp_path / "strict.toml"
    recipe.write_text('[features.syntax]\nkind = "syntactic"\nchi2 = 1e6\n[svm]\nkernel = "rbf"')
    genders = ["male", "male", "female"] * 3
    authors = [
        Author(str(n), invent.tweets(n, g, count=5), labels={"gender": g}) for n, g in enumerate(genders)
    ]
    estimate = one(Profiler(recipe, cache=False).fit(authors), invent.tweets("x", "female")).estimates[
        "gender"
    ]
    assert (estimate.best, estimate.evidence) == ("male", False)


def test_selection_sees_no_held_out_labels(corpus):
    """Choosing among so many n-grams on all the authors would make the coin look predictable."""
    predictors = Profiler("paper", jobs=1, cache=False).fit(corpus).model.languages["en"].predictors
    assert predictors["gender"].quality.score > 0.85
    assert predictors["coin"].quality.score < 0.75


def test_one_model_covers_several_languages(root):
    table = Profiler(cache=False).fit(root / "data/sample").predict(root / "data/sample")
    assert table.lang.tolist() == ["en", "en", "es", "es", "it", "it", "nl", "nl"]
    assert table.age_group_base_rate.notna().tolist() == [True] * 4 + [False] * 4


def test_a_failed_author_has_a_row(model, invent):
    table = Profiler.load(model).predict({"ann": invent.tweets(1), "bob": ["Just five words from me"]})
    assert table.id[0] == "ann"
    assert "bob: too little text" in table.error[1]


@pytest.mark.parametrize(
    ("tweets", "message"),
    [
        ([], "no posts"),
        ([""], "no posts"),
        (["https://t.co/abc", "@bob"], "only links and mentions"),
        (["RT @bob: words that belong to someone else"] * 30, "only reposts"),
        (["Just five words from me"], "too little text"),
        ([float("nan")], "missing values"),
        (["Ich weiß nicht, warum es am Sonntag immer regnet und niemand nach draußen geht"] * 9, "'de'"),
    ],
)
def test_no_profile_without_usable_text(tweets, message):
    with pytest.raises(SynprofileError, match=message):
        synprofile.profile(tweets)


@pytest.mark.parametrize(
    "text",
    [
        "the dog saw a cat and " * 500,
        "Here they all are: " + " ".join(str(n) for n in range(101) for _ in range(10)),
        ", ".join(["apples", "pears", "plums", "figs"] * 35),
    ],
    ids=["no full stop", "numbers", "commas"],
)
def test_degenerate_text_gets_a_row_and_no_estimate(text):
    (row,) = synprofile.profile([text], lang="en").itertuples()
    assert row.gender is None
    assert row.gender_note in ("too little text once repeats count once", "unlike the training text")
