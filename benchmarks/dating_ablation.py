"""What each remedy adds to dating, on DaDoEval's training set alone.

python benchmarks/dating_ablation.py DADOEVAL [VARIANT...]

Each row gives macro-F1 for whole documents in shuffled folds, and two stand-ins for another genre. In both,
every period is cut into four topics, and a fold holds out one topic of each. `short` scores texts of 100 to
350 words; `personal` scores the texts under 700 words that most often say "I" and "you", as letters do.
"""

import re
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from ablation import changing, keeping, with_svm
from msgspec import structs
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.preprocessing import normalize

from synprofile import Dater
from synprofile.dating.model import windows
from synprofile.features.measures import Length, Richness
from synprofile.features.surface import Words
from synprofile.features.syntactic import Syntactic
from synprofile.learning.recipe import load_recipe
from synprofile.learning.training import learn

FOLDS = 4
PERSONAL = re.compile(
    r"\b(io|mi|me|mio|mia|miei|ti|te|tu|tuo|tua|vi|voi|vostr\w|ho|sono|Lei|caro|credo|prego)\b"
)
WEIGHTED = {"tfidf": True, "sublinear": True, "min_count": 3, "weight": 0.25}
EXTRAS = {
    "syntactic n-grams": Syntactic(sizes=(2, 3), types=("lemma", "pos/rel", "word/rel"), **WEIGHTED),
    "tags": Words(tokens="pos", sizes=(1, 4), **WEIGHTED),
    "richness": Richness(weight=0.02),
    "length": Length(weight=0.02),
}


def variants(default):
    """The default, the same without selection, and changes to that base."""
    base = changing(default, chi2=0)
    yield "default", default
    yield "base", base
    for name in base.features:
        yield f"without {name}", keeping(base, [other for other in base.features if other != name])
    yield "without the order of periods", with_svm(base, ordered=False)
    yield "without calibration on excerpts", structs.replace(base, excerpts=())
    yield "with training on excerpts", with_svm(base, learn_excerpts=True)
    yield "with chi-square on all", changing(base, chi2=3.84)
    for name, family in EXTRAS.items():
        yield f"with {name}", structs.replace(base, features=base.features | {name: family})


def topic_folds(examples):
    periods = np.array([example.labels["period"] for example in examples])
    matrix = TfidfVectorizer(sublinear_tf=True, min_df=2).fit_transform(e.passage.texts[0] for e in examples)
    folds = np.zeros(len(examples), int)
    for period in np.unique(periods):
        topics = normalize(PCA(6, random_state=0).fit_transform(matrix[periods == period]))
        folds[periods == period] = KMeans(FOLDS, n_init=5, random_state=0).fit_predict(topics)
    return folds


def predictions(recipe, examples, folds, tested):
    """For each held-out sample that `tested` gives: its text, its period and the estimate."""
    for fold in range(FOLDS):
        train = [
            replace(example, passage=None, excerpts=example.excerpts if recipe.excerpts else [])
            for example, own in zip(examples, folds, strict=True)
            if own != fold
        ]
        (learnt,) = learn(recipe, train, np.arange(len(train))).values()
        for example in (example for example, own in zip(examples, folds, strict=True) if own == fold):
            for text, sample in tested(example):
                estimate = learnt.predictors["period"].estimate(
                    learnt.scores(sample)["period"], sample.length
                )
                yield text, example.labels["period"], estimate.best


def macro_f1(rows):
    _, gold, predicted = zip(*rows, strict=True)
    return f1_score(gold, predicted, average="macro")


def main(data, chosen):
    default = load_recipe("default", "date")
    recipes = {name: recipe for name, recipe in variants(default) if name in chosen or not chosen}
    features = {name: family for recipe in recipes.values() for name, family in recipe.features.items()}
    everything = structs.replace(default, features=features, experts=())
    *_, examples = Dater(everything).examples(data / "train", data / "train.tsv")
    shuffled, topics = np.random.default_rng(0).permutation(len(examples)) % FOLDS, topic_folds(examples)

    def whole(example):
        return [(example.passage.texts[0], example.sample)]

    def parts(example):
        return [
            *whole(example),
            *zip(windows(example.passage.texts[0], default.excerpts), example.excerpts, strict=True),
        ]

    print("| recipe | same genre | short | personal |")
    for name, recipe in recipes.items():
        same = macro_f1(predictions(recipe, examples, shuffled, whole))
        rows = [(len(row[0].split()), row) for row in predictions(recipe, examples, topics, parts)]
        short = macro_f1(row for size, row in rows if 100 <= size <= 350)
        personal = macro_f1(
            row for size, row in rows if size < 700 and len(PERSONAL.findall(row[0])) > 0.012 * size
        )
        print(f"| {name} | {same:.3f} | {short:.3f} | {personal:.3f} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:])
