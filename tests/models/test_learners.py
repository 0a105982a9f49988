import numpy as np
import pytest
from sklearn.svm import SVC

from synprofile import SynprofileError
from synprofile.features.measures import Richness
from synprofile.features.weighting import Sample
from synprofile.learning.calibration import HeldOut, calibrate, half_widths, softmax
from synprofile.learning.examples import Example
from synprofile.learning.recipe import Recipe, Svm, load_recipe
from synprofile.learning.training import learn


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_stored_machine_answers_as_libsvm_does(kernel):
    chance = np.random.default_rng(0)
    classes = chance.choice(["a", "b", "c"], 200, p=[0.5, 0.3, 0.2])
    points = (chance.normal(size=(200, 4)) + (classes[:, None] == ["a", "b", "c", "d"]) * 2).astype(
        np.float32
    )
    samples = [Sample({"x": point}, 100, 1) for point in points]
    svm = Svm(kernel=kernel, C=(2,), balanced=True, multiclass="pairs")
    recipe = Recipe(features={"x": Richness()}, svm=svm, calibration="temperature")
    examples = [Example(str(n), "en", {"y": str(classes[n])}, samples[n]) for n in range(100)]
    learnt = learn(recipe, examples, np.arange(100))["en"]

    vectors = learnt.blocks[0]["x"].matrix(points).toarray()
    reference = SVC(kernel=kernel, C=2, gamma=1, class_weight="balanced").fit(vectors[:100], classes[:100])
    answers = [learnt.predictors["y"].estimate(learnt.scores(s)["y"], 100).best for s in samples[100:]]
    assert answers == reference.predict(vectors[100:]).tolist()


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
    assert calibrator.trust == pytest.approx(np.array([[0.5, 0], [2, 0]]), abs=0.15)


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
