"""Rebuild the bundled profile models and their cards.

    python data/models/build.py DATA [-o FOLDER] [--checkpoint FILE] [--held-out FILE.csv]

DATA holds the corpora that corpora.py names. With --checkpoint, the features are kept in FILE, and a run that
finds them there starts from them. --held-out writes every held-out estimate, for benchmarks/cohorts.py.
Both files describe the corpora's people, so keep them out of the project.
"""

import argparse
import logging
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from cards import write_cards
from corpora import CORPORA, language_of, training_authors
from msgspec import structs
from scipy.optimize import minimize_scalar
from scipy.special import log_expit

from synprofile.learning.recipe import load_recipe
from synprofile.parallel.batches import Resources
from synprofile.profiling.model import ProfileModel
from synprofile.profiling.training import extract_authors

_DEFAULT = load_recipe("default")
# English has three times as many bloggers as tweeters, so its tweets get a base learner of their own too.
_LEARNERS = (*_DEFAULT.experts, structs.replace(_DEFAULT.experts[0], genre="tweets"))
# Dutch has under 500 people to stack on, so the SVMs are held closer to equal weights than by default.
RECIPE = structs.replace(_DEFAULT, corpora=CORPORA, experts=_LEARNERS, stacking_spread=0.7).made_private()


def features(data, checkpoint):
    """The dataset without the few authors who don't write their corpus's language, and who wrote what."""
    if checkpoint and checkpoint.exists():
        return pickle.loads(checkpoint.read_bytes())
    found, people = extract_authors(training_authors(data), RECIPE, "bundled", Resources(), None, join=True)
    kept = np.array([example.lang == language_of(example.corpus) for example in found.dataset.examples])
    result = replace(found, dataset=found.dataset.select(kept)), people.numbers[kept]
    if checkpoint:
        checkpoint.write_bytes(pickle.dumps(result))
    return result


def held_out_table(dataset, found):
    """One check's rows: who they are, the truth, and the final estimate."""
    predictor, check, context = found.predictor, found.check, found.context
    examples = [dataset.examples[owner] for owner in dataset.owners[found.rows]]
    names = np.array([reference.corpus for reference in found.references])
    values = predictor.values(found.stacked, context)
    table = {
        "corpus": check.corpus,
        "unseen": check.unseen,
        "lang": check.lang,
        "label": predictor.label.name,
        "id": [example.id for example in examples],
        "person": found.data.persons,
        "gender": [example.labels.get("gender") for example in examples],
        "whole": found.data.whole,
        "n_words": context.lengths,
        "familiarity": found.ratios.max(axis=1).clip(max=1),
        "nearest_corpus": names[found.ratios.argmax(axis=1)],
        "evidence": predictor.tempering(context)[2],
        "truth": [example.labels[predictor.label.name] for example in examples],
    }
    if scale := predictor.scale:
        estimate = scale.origin + scale.deviation * values[:, 0]
        half = scale.deviation * predictor.half_widths(scale, context)
        table |= {"estimate": estimate, "low": estimate - half, "high": estimate + half}
    else:
        table |= {f"probability_{name}": values[:, place] for place, name in enumerate(predictor.base_rates)}
        table["untempered_log_odds"] = found.stacked[:, 1] - found.stacked[:, 0]
    return pd.DataFrame(table)


def certainty_by_familiarity(table):
    """For each band of familiarity, the factor on gender's log odds that has the least log loss in corpora
    that were wholly held out. The default recipe's `familiarity` stays at or under these, as a
    single corpus can lean much further than the average one."""
    rows = table[table.unseen & table.whole & (table.label == "gender")]
    weights = np.sqrt(rows.groupby("corpus").id.transform("size"))  # So that no corpus drowns the others.
    weights /= rows.groupby(["corpus", "truth"]).id.transform("size")
    margins = rows.untempered_log_odds * np.where(rows.truth == "male", 1, -1)

    def best(band):
        return minimize_scalar(lambda f: -weights[band.index] @ log_expit(f * band), bounds=(0, 2)).x

    bands = pd.cut(rows.familiarity, [0, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.85, 1])
    return margins.groupby(bands, observed=True).agg(["size", best])


def publish(model, parser_names, table, folder):
    for lang in model.languages:
        replace(model, parser_names=parser_names, people_only=True).only(lang).save(folder / f"{lang}.model")
    write_cards(model, table[table.whole], folder)
    print(certainty_by_familiarity(table))


def main():
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("data", type=Path)
    options.add_argument("-o", "--output", type=Path, default=Path(__file__).parent)
    options.add_argument("--checkpoint", type=Path)
    options.add_argument("--held-out", type=Path)
    arguments = options.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    (found, persons), seen = features(arguments.data, arguments.checkpoint), []
    model = ProfileModel.train(RECIPE, found.dataset, persons, found.texts, observe=seen.append)
    table = pd.concat([held_out_table(found.dataset, estimates) for estimates in seen], ignore_index=True)
    if arguments.held_out:
        table.to_csv(arguments.held_out, index=False)
    publish(model, found.parser_names, table, arguments.output)


if __name__ == "__main__":
    main()
