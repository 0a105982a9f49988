"""Evaluating profiles: of a model on a test set, of prediction files, or by cross-validation."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from synprofile.corpus.author import Author
from synprofile.corpus.predictions import read_predictions
from synprofile.errors import Failure, SynprofileError
from synprofile.evaluation.folds import cross_validate
from synprofile.evaluation.measures import scored_labels
from synprofile.evaluation.outcomes import Evaluation, Outcome, View, best
from synprofile.learning.examples import Example
from synprofile.learning.machine import Floats
from synprofile.learning.recipe import load_recipe
from synprofile.parallel.workers import limited_threads
from synprofile.profiling.model import ProfileModel, excerpts, remember
from synprofile.profiling.persons import IDENTITY_FAMILY, group, row_keys, same_writer
from synprofile.profiling.posts import Posts
from synprofile.profiling.profiler import Profiler
from synprofile.text.language import identify


def score_model(profiler: Profiler, authors: Sequence[Author], lang: str | None = None) -> Evaluation:
    outcomes, likenesses, problems = [], {}, []
    results = profiler.resources.each(
        partial(_test, profiler, lang), profiler.prepared(authors, lang), "profiling", len(authors)
    )
    for author, person, result in zip(authors, group(authors, {}).tolist(), results, strict=True):
        if isinstance(result, Failure):
            problems.append(str(result))
            outcome = Outcome(author.id, lang or _language(author), author.labels)
        else:
            outcome, likenesses[author.id] = result
        outcome.person = person
        outcomes.append(_conformed(outcome))
    _require_scores(outcomes, problems, authors, "the model")

    notes, models = {}, {}
    for code in sorted({outcome.lang for outcome in outcomes if outcome.predicted}):
        model = profiler.model_for(code)
        own = [outcome for outcome in outcomes if outcome.lang == code and outcome.predicted]
        known = np.isin(row_keys([outcome.gold for outcome in own]), model.rare_rows[code])
        if memory := model.memories.get(code):
            likeness = np.array([likenesses[outcome.id] for outcome in own])
            known |= same_writer(likeness, [outcome.gold for outcome in own], memory.labels).any(axis=1)
        for outcome, flag in zip(own, known.tolist(), strict=True):
            outcome.known = flag
        notes[code] = f"{known.sum()} of {len(own)} authors seem to be known from training."
        if not memory:
            notes[code] += " This model keeps no author's text, so only a rare row of labels can show that."
        models[code] = model.languages[code]
    views = [View("all", "all authors", outcomes)]
    mixed = {outcome.lang for outcome in outcomes if outcome.known}
    views.append(
        View("strangers", "strangers only", [o for o in outcomes if o.lang in mixed and not o.known])
    )
    return Evaluation("profile", "a model on a test set", views, models, notes, problems)


def score_predictions(folder: Path, authors: Sequence[Author], lang: str | None = None) -> Evaluation:
    predictions = read_predictions(folder)
    outcomes, problems = [], []
    for author, person in zip(authors, group(authors, {}).tolist(), strict=True):
        if author.id not in predictions:
            problems.append(f"{folder}: the prediction for {author.id} is missing")
        stated, labels = predictions.get(author.id, ("", {}))
        code = lang or author.lang or stated or _language(author)
        outcomes.append(_conformed(Outcome(author.id, code, author.labels, labels, person=person)))
    _require_scores(outcomes, problems, authors, str(folder))
    notes = dict.fromkeys({o.lang for o in outcomes}, "Files alone don't show who was known from training.")
    return Evaluation(
        "profile", "prediction files", [View("all", "all authors", outcomes)], {}, notes, problems
    )


def cross_validation(
    profiler: Profiler,
    authors: Sequence[Author],
    folds: int,
    lang: str | None = None,
    shuffled_too: bool = True,
) -> Evaluation:
    recipe = load_recipe(profiler.config)
    examples, _ = profiler.examples(authors, lang)
    models = {}

    def run(train: list[Example], test: list[Example]) -> list[Outcome]:
        model = ProfileModel.train(recipe, train, "", {})
        models.update({code: learnt for code, learnt in model.languages.items() if code not in models})
        return [held_out(model, example) for example in test]

    with limited_threads(profiler.resources.jobs):
        persons = group(examples, remember(examples))
        shuffled = strangers = cross_validate(examples, persons, folds, run)
        if shuffled_too and persons.max() + 1 < len(examples):
            shuffled = cross_validate(examples, persons, folds, run, shuffled=True)
    spoken = np.array([example.lang for example in examples])
    notes = {code: _grouping_note(persons[spoken == code]) for code in np.unique(spoken).tolist()}
    views = [
        View("strangers", "strangers (a person in one fold)", strangers),
        View("shuffled", "shuffled files", shuffled),
    ]
    return Evaluation("profile", f"{folds}-fold cross-validation", views, models, notes)


def held_out(model: ProfileModel, example: Example) -> Outcome:
    outcome = Outcome(example.id, example.lang, example.labels, size=example.sample.texts)
    if example.lang in model.languages:
        outcome.estimates, *shorter = (
            model.estimate(example.lang, [model.score(example.lang, sample)])
            for sample in (example.sample, *example.excerpts)
        )
        outcome.predicted = best(outcome.estimates)
        outcome.shorter = [(p.texts, best(e)) for p, e in zip(example.excerpts, shorter, strict=True)]
    return outcome


def _test(profiler: Profiler, lang: str | None, author: Author) -> tuple[Outcome, Floats | None]:
    """An author's outcome, and their likeness to each training author."""
    posts = Posts.of(author, lang)
    model = profiler.model_for(posts.lang)
    passages, readings = profiler.read(posts, profiler.resources.caches(True))
    estimates = model.estimate(posts.lang, readings)
    outcome = Outcome(author.id, posts.lang, author.labels, best(estimates), estimates, size=len(posts.texts))
    for part in excerpts(passages[0], model.recipe.excerpts):
        outcome.shorter.append((len(part.texts), best(model.estimate(posts.lang, [model.read(part)]))))
    memory = model.memories.get(posts.lang)
    return outcome, memory.likeness(IDENTITY_FAMILY.count(passages[0])) if memory else None


def _grouping_note(persons: NDArray[np.int64]) -> str:
    return f"The {len(persons)} files seem to be by {len(np.unique(persons))} people."


def _language(author: Author) -> str:
    return author.lang or identify(author.posts) or "unknown"


def _conformed(outcome: Outcome) -> Outcome:
    """Each label as a number on both sides if it is on one: a column of 0 and 1 alone is read as classes."""
    gold, predicted = dict(outcome.gold), dict(outcome.predicted)
    for name in gold.keys() & predicted.keys():
        if isinstance(gold[name], str) != isinstance(predicted[name], str):
            try:
                gold[name], predicted[name] = float(gold[name]), float(predicted[name])
            except ValueError:
                cause = f"{name} is {gold[name]!r} in the truth table but predicted as {predicted[name]!r}"
                raise SynprofileError(
                    f"{outcome.id}: {cause}; a number can't be compared with a class"
                ) from None
    return replace(outcome, gold=gold, predicted=predicted)


def _require_scores(
    outcomes: list[Outcome], problems: list[str], authors: Sequence[Author], source: str
) -> None:
    if len(problems) == len(outcomes):
        raise SynprofileError(f"no author could be scored; {problems[0]}")
    if not scored_labels(outcomes):
        raise SynprofileError(
            f"{authors[0].corpus}: {source} has none of the labels {', '.join(authors[0].labels)}"
        )
