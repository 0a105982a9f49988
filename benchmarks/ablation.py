"""What each part of the default profiling recipe adds.

python benchmarks/ablation.py DATA

DATA holds pan17-es and pan18-en. The output is a Markdown table.
"""

import random
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from msgspec import structs

from synprofile.corpus.labels.corpora import read_corpus
from synprofile.evaluation import baselines
from synprofile.evaluation.outcomes import Outcome
from synprofile.learning.folds import deal_folds
from synprofile.learning.recipe import load_recipe
from synprofile.learning.training import learn
from synprofile.parallel.batches import Resources
from synprofile.profiling.training import extract_authors

GROUPS = {
    "syntactic n-grams": ("syntax", "grammar"),
    "agreement": ("agreement", "self_reference"),
    "words": ("words", "word_pairs", "telling_words"),
    "the learner on telling words": ("telling_words",),
}


def keeping(recipe, names):
    experts = [
        structs.replace(e, features=tuple(n for n in e.features if n in names)) for e in recipe.base_learners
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


def variants(recipe):
    yield "default", recipe
    for name, members in GROUPS.items():
        yield f"without {name}", keeping(recipe, [other for other in recipe.features if other not in members])
    yield "syntactic n-grams alone", keeping(recipe, GROUPS["syntactic n-grams"])
    yield "without chi-square", changing(recipe, chi2=0, chi2_power=0)


def tasks(data):
    """Each task's name, label, and samples of authors."""
    english, spanish = (read_corpus([data / name]) for name in ("pan18-en", "pan17-es"))
    yield "gender, half of PAN18", "gender", [english[::2]]
    yield "gender, half of PAN17", "gender", [spanish[::2]]
    varieties, chance = sorted({author.labels["variety"] for author in spanish}), random.Random(1)
    members = [[author for author in spanish if author.labels["variety"] == name] for name in varieties]
    samples = [[a for own in chance.sample(members, 3) for a in chance.sample(own, 40)] for _ in range(5)]
    yield "three varieties, 120 of PAN17", "variety", samples


def accuracies(recipe, label, authors):
    """For each variant, and for tf-idf with a linear SVM, on the same five folds of people."""
    authors = [replace(author, labels={label: author.labels[label]}) for author in authors]
    found, people = extract_authors(authors, recipe, "bundled", Resources(), None, join=True)
    dataset, examples = found.dataset, found.dataset.examples
    lang = max(found.texts, key=lambda code: len(found.texts[code]))
    scores = {
        name: learn(own, dataset, people.numbers)[lang].predictors[label].quality.score
        for name, own in variants(recipe)
    }
    folds = deal_folds(people.numbers, [np.array([example.labels[label] for example in examples])], 5)
    outcomes = [Outcome(e.id, e.lang, e.labels, fold=fold) for e, fold in zip(examples, folds, strict=True)]
    posts = {author.id: "\n".join(author.posts) for author in authors}
    guesses = baselines.tfidf_outcomes([posts[example.id] for example in examples], outcomes)
    return scores | {baselines.TITLE: np.mean([guess.predicted == guess.gold for guess in guesses])}


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    columns = {}
    for task, label, samples in tasks(Path(sys.argv[1])):
        runs = [accuracies(load_recipe("default"), label, authors) for authors in samples]
        columns[task] = {name: np.mean([run[name] for run in runs]) for name in runs[0]}
    print(f"| recipe | {' | '.join(columns)} |")
    for name in columns[task]:
        print(f"| {name} | {' | '.join(f'{column[name]:.3f}' for column in columns.values())} |")
