"""Rebuild the bundled profile models, or measure their recipe by cross-validation.

    python data/models/build.py DATA
    python data/models/build.py DATA --cv 5 -o REPORT

DATA holds pan15/train/{en,es,it,nl}, pan17-es and pan18-en.
Parses are cached, so a stopped run resumes quickly.
"""

import argparse
import logging
import sys
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from synprofile import Author, Profiler
from synprofile.cli.shared.results import show_quality
from synprofile.corpus.labels.corpora import read_corpus
from synprofile.evaluation.outcomes import View
from synprofile.evaluation.profiling import cross_validation
from synprofile.evaluation.summary import summarise
from synprofile.features.family import Ngrams
from synprofile.learning.recipe import Recipe, load_recipe
from synprofile.reports.pages import write_evaluation
from synprofile.reports.tables import evaluation_table
from synprofile.storage import files as storage

CORPORA = ("pan15/train", "pan17-es", "pan18-en")
MIN_PEOPLE = 10


def recipe() -> Recipe:
    """The default one, without any author's vector or any n-gram that few people used."""
    default = load_recipe("default")
    features = {
        name: structs.replace(family, min_count=MIN_PEOPLE) if isinstance(family, Ngrams) else family
        for name, family in default.features.items()
    }
    return structs.replace(default, features=features, private=True, recognise=False)


def authors(data: Path) -> list[Author]:
    found = read_corpus([data / corpus for corpus in CORPORA])
    for author in found:
        author.labels.pop("variety", None)
    return found


def measure(profiler: Profiler, corpus: list[Author], folds: int, folder: Path) -> None:
    """Strangers from PAN15 and from the two large corpora are scored apart, as their years differ."""
    evaluation = cross_validation(profiler, corpus, folds, shuffled_too=False)
    outcomes = evaluation.views[0].outcomes
    views = [
        View("all", "all strangers", outcomes),
        View("pan15", "PAN15", [outcome for outcome in outcomes if "open" in outcome.gold]),
        View("large", "PAN17 or PAN18", [outcome for outcome in outcomes if "open" not in outcome.gold]),
    ]
    summary = summarise(replace(evaluation, views=views))
    write_evaluation(summary, folder)
    sys.stdout.writelines(evaluation_table(summary))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("data", type=Path)
    options.add_argument("--cv", type=int, metavar="K")
    options.add_argument("-o", "--output", type=Path)
    arguments = options.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    profiler, corpus = Profiler(recipe()), authors(arguments.data)
    if arguments.cv:
        measure(profiler, corpus, arguments.cv, arguments.output or Path("build/bundled"))
    elif model := profiler.fit(corpus).model:
        for lang, learnt in model.languages.items():
            storage.save(
                model.only(lang), "profile", (arguments.output or Path(__file__).parent) / f"{lang}.model"
            )
            show_quality(lang, learnt)


if __name__ == "__main__":
    main()
