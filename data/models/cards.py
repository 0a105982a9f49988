"""The model cards, written from the held-out estimates."""

import numpy as np
from corpora import CORPORA, language_of

from synprofile.corpus.labels.values import TRAITS
from synprofile.learning.predictor import OTHER_GENRES

NAMES = {"en": "English", "es": "Spanish", "it": "Italian", "nl": "Dutch"}
_FEWEST = 10
"""A figure for fewer people than this is left out."""


def write_cards(model, table, folder):
    for lang, learnt in model.languages.items():
        corpora = ", ".join(name for name in CORPORA if language_of(name) == lang)
        lines = [
            f"# {NAMES[lang]} profile model",
            "",
            f"It was trained on {corpora},",
            "and on what all four languages share.",
            "[Credit, terms and method](README.md) are common to the four models.",
            "**These estimates are for research on groups, and unfit for decisions about a person.**",
            "",
            "## What is estimated",
            "",
            *_table(["label", "kinds of text with evidence"], _evidence(learnt)),
        ]
        rows = table[table.lang == lang]
        lines += ["## Gender", ""]
        header = ["balanced accuracy", "women right", "men right", "claimed less right"]
        lines += _by_corpus(rows[rows.label == "gender"], header, _gender)
        lines += ["## Age", ""]
        header = ["rank correlation", "in women", "in men", "mean error in years", "inside the 80% interval"]
        lines += _by_corpus(rows[rows.label == "age"], header, _age)
        lines += [
            "## Traits",
            "",
            "Each cell has the rank correlation, and then that in women and in men.",
            "",
        ]
        lines += _by_corpus(rows[rows.label.isin(TRAITS)], [*TRAITS, "mean"], _traits)
        (folder / f"{lang}.md").write_text("\n".join(lines), encoding="utf-8")


def _evidence(learnt):
    for label, predictor in learnt.predictors.items():
        genres = [name for name, genre in predictor.genres.items() if genre.evidence]
        yield [label, ", ".join("any other" if name == OTHER_GENRES else name for name in genres) or "none"]


def _by_corpus(rows, header, figures):
    cells = (
        [corpus, "whole corpus" if unseen else "people", f"{own.person.nunique():,}", *figures(own)]
        for (corpus, unseen), own in rows.groupby(["corpus", "unseen"])
    )
    return _table(["corpus", "held out", "people", *header], cells)


def _gender(rows):
    right = (rows.probability_male > 0.5) == (rows.truth == "male")
    recalls = right.groupby(rows.truth).mean()
    claimed = np.maximum(rows.probability_male, rows.probability_female).groupby(rows.truth).mean().mean()
    return [
        *map(_number, (recalls.mean(), recalls["female"], recalls["male"])),
        _number(claimed - recalls.mean(), "+"),
    ]


def _age(rows):
    truth = rows.truth.astype(float)
    inside = truth.between(rows.low, rows.high).mean()
    return [*_correlations(rows), f"{(rows.estimate - truth).abs().mean():.1f}", f"{inside:.0%}"]


def _traits(rows):
    by_trait = [rows[rows.label == trait] for trait in TRAITS]
    cells = [_correlations(own, 2) if len(own) else [""] * 3 for own in by_trait]
    mean = np.mean([_rank_correlation(own) if len(own) else 0 for own in by_trait])
    return [f"{both} ({women}, {men})" if women and men else both for both, women, men in cells] + [
        _number(mean, digits=2)
    ]


def _correlations(rows, digits=3):
    parts = rows, rows[rows.gender == "female"], rows[rows.gender == "male"]
    return [
        _number(_rank_correlation(own), digits=digits) if own.person.nunique() >= _FEWEST else ""
        for own in parts
    ]


def _rank_correlation(rows):
    truth = rows.truth.astype(float)
    return (
        rows.estimate.corr(truth, method="spearman")
        if min(truth.nunique(), rows.estimate.nunique()) > 1
        else 0
    )


def _number(value, sign="", digits=3):
    return f"{value:{sign}z.{digits}f}".replace("0.", ".").replace("-", "−")


def _table(header, rows):
    return [f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows]] + [""]
