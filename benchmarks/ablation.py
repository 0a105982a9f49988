"""What each part of the default profiling recipe adds.

python benchmarks/ablation.py DATA [pan15 large]

DATA holds pan15, pan17-es and pan18-en. Each row is a Markdown table's.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from msgspec import structs

from synprofile import Profiler
from synprofile.corpus.labels.corpora import read_corpus
from synprofile.evaluation.folds import cross_validate
from synprofile.evaluation.measures import figures
from synprofile.evaluation.profiling import held_out
from synprofile.learning.recipe import load_recipe
from synprofile.learning.training import learn
from synprofile.profiling.model import ProfileModel, remember
from synprofile.profiling.persons import group

LANGUAGES = ("en", "es", "it", "nl")
GROUPS = {
    "syntactic n-grams": ("syntax", "grammar"),
    "agreement": ("agreement", "self_reference"),
    "words": ("words", "word_pairs"),
    "characters": ("characters", "marks"),
    "concepts": ("concepts",),
    "statistics": ("statistics",),
}


def keeping(recipe, names):
    experts = [
        structs.replace(e, features=tuple(n for n in e.features if n in names)) for e in recipe.all_experts
    ]
    features = {name: recipe.features[name] for name in names}
    return structs.replace(recipe, features=features, experts=tuple(e for e in experts if e.features))


def changing(recipe, **settings):
    """The recipe with these settings in every family that has them."""
    features = {
        name: structs.replace(family, **{key: v for key, v in settings.items() if hasattr(family, key)})
        for name, family in recipe.features.items()
    }
    return structs.replace(recipe, features=features)


def with_svm(recipe, **settings):
    return structs.replace(recipe, svm=structs.replace(recipe.svm, **settings))


def variants(recipe):
    yield "default", recipe
    for name, members in GROUPS.items():
        yield f"without {name}", keeping(recipe, [other for other in recipe.features if other not in members])
    yield "syntactic n-grams alone", keeping(recipe, GROUPS["syntactic n-grams"])
    yield "without chi-square", changing(recipe, chi2=0, chi2_power=0)
    yield "without tf-idf", changing(recipe, tfidf=False, sublinear=False)


def examples_of(recipe, folder, step=1):
    examples, _ = Profiler(recipe).examples(read_corpus([folder])[::step])
    return [replace(example, excerpts=[], passage=None) for example in examples]


def official_measure(outcomes):
    return figures(outcomes, "profile")["GLOBAL"].value


def pan15(data, recipe):
    sets = [
        [examples_of(recipe, data / "pan15" / part / lang) for part in ("train", "test")]
        for lang in LANGUAGES
    ]
    print("| recipe | official GLOBAL | strangers' GLOBAL |")
    for name, variant in [
        *variants(recipe),
        ("without recognising people", structs.replace(recipe, recognise=False)),
        ("without class weights", with_svm(recipe, balanced=False)),
        ("without the order of ages", with_svm(recipe, ordered=False)),
    ]:

        def run(train, test, variant=variant):
            model = ProfileModel.train(variant, train, "bundled", {})
            return [held_out(model, example) for example in test]

        official = [official_measure(run(train, test)) for train, test in sets]
        strangers = [
            official_measure(cross_validate(train, group(train, remember(train)), 5, run))
            for train, _ in sets
        ]
        print(f"| {name} | {np.mean(official):.3f} | {np.mean(strangers):.3f} |", flush=True)


def large(data, recipe):
    """Gender accuracy on five folds of held-out people, with every second author of each corpus."""
    for corpus in ("pan18-en", "pan17-es"):
        examples = [
            replace(e, labels={"gender": e.labels["gender"]}) for e in examples_of(recipe, data / corpus, 2)
        ]
        persons = group(examples, remember(examples))
        print(f"| recipe | {corpus} |")
        for name, variant in variants(recipe):
            (learnt,) = learn(variant, examples, persons).values()
            print(f"| {name} | {learnt.predictors['gender'].quality.score:.3f} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for part in sys.argv[2:] or ("pan15", "large"):
        {"pan15": pan15, "large": large}[part](Path(sys.argv[1]), load_recipe("default"))
