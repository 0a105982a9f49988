import numpy as np
import pytest
from sklearn.svm import SVC

from synprofile import SynprofileError
from synprofile.features.counts import CountMatrix
from synprofile.features.keys import Counts
from synprofile.features.measures import Richness
from synprofile.features.surface import Words
from synprofile.learning import base_learner, linear, targets
from synprofile.learning.calibration import HeldOut, calibrate, half_widths, softmax
from synprofile.learning.dataset import Dataset, Example
from synprofile.learning.evidence import has_evidence
from synprofile.learning.recipe import BaseLearner, Corpus, Recipe, Svm, load_recipe
from synprofile.learning.training import learn

SQUARED = Svm(loss="squared", balanced=True, ordered=True)


def dataset_of(table, labels, languages=None, corpora=None):
    keys, count = np.arange(table.shape[1], dtype=np.uint64), len(table)
    counts = CountMatrix.of((Counts(keys[row != 0], row[row != 0]) for row in table), keys)
    examples = [
        Example(str(n), languages[n] if languages else "en", row, corpora[n] if corpora else "")
        for n, row in enumerate(labels)
    ]
    ones = np.ones(count, int)
    return Dataset(examples, {"x": counts}, np.arange(count), 100 * ones, ones, 0.0 * ones)


def trained(recipe, dataset):
    return learn(recipe, dataset, np.arange(len(dataset.examples)), jobs=1)


def estimates(model, dataset):
    return [
        found.estimates
        for found in model.assess(model.scores(dataset.features, dataset.lengths, dataset.tokens))
    ]


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_stored_machine_answers_as_libsvm_does(kernel):
    chance = np.random.default_rng(0)
    classes = chance.choice(["a", "b", "c"], 200, p=[0.5, 0.3, 0.2])
    points = (chance.normal(size=(200, 4)) + (classes[:, None] == ["a", "b", "c", "d"]) * 2).astype(
        np.float32
    )
    svm = Svm(kernel=kernel, C=(2,), balanced=True, multiclass="pairs")
    recipe = Recipe(features={"x": Richness()}, svm=svm, calibration="temperature")
    dataset, first = dataset_of(points, [{"y": str(name)} for name in classes]), np.arange(200) < 100
    model = trained(recipe, dataset.select(first))["en"]

    vectors = model.families[0]["x"].transform(dataset.features["x"]).toarray()
    reference = SVC(kernel=kernel, C=2, gamma=1, class_weight="balanced").fit(vectors[:100], classes[:100])
    answers = [found["y"].best for found in estimates(model, dataset.select(~first))]
    assert answers == reference.predict(vectors[100:]).tolist()


def test_conjugate_gradients_give_the_gram_matrixs_model(monkeypatch):
    """With selection, weights, gaps, two languages, ordered classes and a number."""
    chance = np.random.default_rng(0)
    level = chance.choice(3, 240, p=[0.5, 0.3, 0.2])
    table = chance.poisson(0.3 + 0.5 * (np.arange(300) % 10 == level[:, None])).astype(np.uint8)
    labels = [
        {"age": f"{k}0s", "n": k + chance.normal()} if n % 7 else {"n": 1.0} for n, k in enumerate(level)
    ]
    dataset = dataset_of(table, labels, ["en", "es", "en"] * 80)
    words = Words(tfidf=True, sublinear=True, min_count=2, chi2=0.5)
    recipe = Recipe(features={"x": words}, svm=SQUARED, experts=(BaseLearner(features=("x",), shared=True),))
    exact = trained(recipe, dataset)
    monkeypatch.setattr(base_learner, "GRAM_ROWS", 0)
    monkeypatch.setattr(base_learner, "KernelSolver", None)
    monkeypatch.setattr(linear, "TOLERANCE", 1e-5)
    for lang, model in trained(recipe, dataset).items():
        scores = [m.scores(dataset.features, dataset.lengths, dataset.tokens) for m in (model, exact[lang])]
        for name, predictor in model.predictors.items():
            assert predictor.svms
            assert scores[0].by_label[name] == pytest.approx(scores[1].by_label[name], abs=5e-3)
            assert predictor.calibrator.weights == pytest.approx(
                exact[lang].predictors[name].calibrator.weights, rel=0.01
            )


def test_a_large_corpus_holds_out_only_enough_people(monkeypatch):
    monkeypatch.setattr(targets, "ENOUGH_HELD_OUT", 50)
    truth = np.arange(300) % 2
    table = np.random.default_rng(0).normal(truth[:, None], size=(300, 4)).astype(np.float32)
    recipe = Recipe(features={"x": Richness()}, svm=SQUARED)
    quality = (
        trained(recipe, dataset_of(table, [{"y": "ab"[y]} for y in truth]))["en"].predictors["y"].quality
    )
    assert (quality.persons, quality.evidence) == (60, True)


def test_named_corpora_teach_the_person_and_not_the_corpus():
    """One corpus is nine tenths men and the other nine tenths women, and a column tells them apart."""
    chance = np.random.default_rng(0)
    corpus = np.arange(600) % 2
    male = chance.random(600) < np.where(corpus, 0.9, 0.1)
    table = (
        chance.normal(size=(600, 4)) + np.outer(male, [1.5, 0, 0, 0]) + np.outer(corpus, [0, 5, 0, 0])
    ).astype(np.float32)
    dataset = dataset_of(table, [{"y": "FM"[int(y)]} for y in male], corpora=["ab"[c] for c in corpus])

    def worst_recall(**settings):
        model = trained(Recipe(features={"x": Richness()}, svm=SQUARED, **settings), dataset)["en"]
        right = np.array([found["y"].best == "M" for found in estimates(model, dataset)]) == male
        return min(right[(corpus == c) & (male == m)].mean() for c in (0, 1) for m in (0, 1)), model

    recall, model = worst_recall(corpora={"a": Corpus(genre="x"), "b": Corpus(genre="x")})
    assert worst_recall()[0] < 0.35 < 0.6 < recall
    checks = model.predictors["y"].checks
    assert [(check.corpus, check.unseen) for check in checks] == [
        ("a", False),
        ("a", True),
        ("b", False),
        ("b", True),
    ]
    assert (
        checks[0].classes["M"].probabilities.mean[1]
        > 0.6
        > 0.4
        > checks[0].classes["F"].probabilities.mean[1]
    )


def claims(runs, count, share, shift, numeric=False):
    """The share of simulated corpora in which the label has evidence."""
    chance, found = np.random.default_rng(0), []
    for _ in range(runs):
        member = chance.permutation(count) < share * count
        table = (chance.normal(size=(count, 4)) + np.outer(member, [shift, 0, 0, 0])).astype(np.float32)
        labels = [{"y": chance.lognormal() if numeric else "ab"[int(y)]} for y in member]
        model = trained(Recipe(features={"x": Richness()}, svm=SQUARED), dataset_of(table, labels))["en"]
        found.append(model.predictors["y"].quality.evidence)
    return np.mean(found)


@pytest.mark.parametrize(("share", "numeric"), [(0.5, False), (0.1, False), (0.5, True)])
def test_noise_seldom_has_evidence(share, numeric):
    assert claims(80, 60, share, 0, numeric) <= 0.025


def test_a_rare_class_with_real_signal_has_evidence():
    """A shift of 0.91 deviations is an AUC of .74."""
    assert claims(20, 400, 0.1, 0.91) >= 0.85


@pytest.mark.parametrize(("people", "expected"), [(20, False), (21, True)])
def test_evidence_needs_a_likelihood_ratio_of_40(people, expected):
    """Each person who is right at 0.6 against a base rate of 0.5 gives a ratio of 1.2, and 1.2²⁰ is 38."""
    truth = np.eye(2)[np.arange(2 * people) % 2]
    data = HeldOut(
        truth, truth, np.ones(2 * people), np.arange(2 * people) // 2, np.ones(2 * people), truth[:, 0] >= 0
    )
    assert has_evidence(0.4 + 0.2 * truth, data) == expected


def held_out(scores, truth, lengths):
    count = len(truth)
    return HeldOut(scores, truth, lengths, np.arange(count), np.ones(count), lengths == lengths.max())


def test_calibration_recovers_how_far_scores_can_be_trusted():
    chance = np.random.default_rng(0)
    lengths, scores = np.repeat([50.0, 1000.0], 3000), chance.normal(size=(6000, 2, 3))
    chances = softmax(np.where(lengths > 50, 2, 0.5)[:, None] * scores[:, 0])
    truth = chance.multinomial(1, chances).astype(float)
    calibrator = calibrate(
        held_out(scores, truth, lengths), np.array([50.0, 1000.0]), False, "full", np.ones(2)
    )
    assert calibrator.weights == pytest.approx(np.array([[0.5, 0], [2, 0]]), abs=0.15)


@pytest.mark.parametrize(("spreads", "expected"), [((3, 1), (3.84, 1.28)), ((1, 2), (2.56, 2.56))])
def test_intervals_hold_80_percent_and_never_narrow_with_less_text(spreads, expected):
    lengths = np.repeat([50.0, 1000.0], 4000)
    errors = np.random.default_rng(0).normal(size=8000) * np.repeat(spreads, 4000)
    widths = half_widths(errors, held_out(errors, errors, lengths), np.array([50.0, 1000.0]))
    assert widths == pytest.approx(expected, rel=0.05)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[features.a]\nkind = 'syntactic'\nsize = [3, 5]", "unknown field `size`"),
        ("[features.a]\nkind = 'syntactic'\nsizes = [5, 3]", "smallest, largest"),
        ("[features.a]\nkind = 'words'\n[[experts]]\nfeatures = ['b']", "same families"),
        ("private = true\n[features.a]\nkind = 'words'\n[svm]\nkernel = 'rbf'", "linear kernel"),
        ("features = ", "not a valid recipe"),
    ],
)
def test_a_bad_recipe_is_named(tmp_path, text, message):
    path = tmp_path / "mine.toml"
    path.write_text(text)
    with pytest.raises(SynprofileError, match=f"mine.toml.*{message}"):
        load_recipe(path)
