"""Evaluating dates: of a model on a test set, or by cross-validation, beside the shared task's baseline."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from synprofile.corpus.author import Labels
from synprofile.corpus.documents import Document
from synprofile.corpus.python import File
from synprofile.dating.dater import Dater, dated_documents, with_target
from synprofile.dating.model import DateModel, labels_of
from synprofile.errors import Failure, SynprofileError
from synprofile.evaluation.folds import cross_validate
from synprofile.evaluation.outcomes import Evaluation, Outcome, View, best
from synprofile.learning.examples import Example
from synprofile.learning.predictor import Learnt
from synprofile.parallel.workers import limited_threads

_BASELINE = " baseline"


def score_model(dater: Dater, documents: File, labels: File | None = None) -> Evaluation:
    model = dater.model
    dated = with_target(dated_documents(documents, labels), model.target, labels or documents)
    work = partial(_test, model, dater.resources.caches(True))
    outcomes: list[Outcome] = []
    for result in dater.resources.each(work, dated, "dating", len(dated), "document"):
        if isinstance(result, Failure):
            raise SynprofileError(str(result))
        outcomes.append(replace(result, person=len(outcomes)))
    return _evaluation("a model on a test set", outcomes, model.learnt)


def cross_validation(
    dater: Dater, documents: File, labels: File | None, folds: int, lang: str | None = None
) -> Evaluation:
    reader, target, examples = dater.examples(documents, labels, lang)
    first: list[Learnt] = []

    def run(train: list[Example], test: list[Example]) -> list[Outcome]:
        model = DateModel.train(reader, target, train)
        first[:] = first or [model.learnt]
        return [held_out(model, example) for example in test]

    with limited_threads(dater.resources.jobs):
        outcomes = cross_validate(examples, np.arange(len(examples)), folds, run)
    return _evaluation(f"{folds}-fold cross-validation", outcomes, first[0])


def held_out(model: DateModel, example: Example) -> Outcome:
    estimates = model.estimate(example.sample)
    predicted: Labels = best(estimates) | (
        {_BASELINE: model.baseline.predict(example.sample)} if model.baseline else {}
    )
    outcome = Outcome(
        example.id, "documents", example.labels, predicted, estimates, size=example.sample.length
    )
    outcome.shorter = [(part.length, best(model.estimate(part))) for part in example.excerpts]
    return outcome


def _test(model: DateModel, cache: bool, document: Document) -> Outcome:
    return held_out(model, model.reader.example(document, labels_of(document, model.target), True, cache))


def _evaluation(method: str, outcomes: Sequence[Outcome], learnt: Learnt) -> Evaluation:
    views = [View("model", "the model", list(outcomes))]
    if _BASELINE in outcomes[0].predicted:
        target = next(iter(outcomes[0].gold))
        guesses = [replace(o, predicted={target: o.predicted.get(_BASELINE, "")}) for o in outcomes]
        views.append(View("logistic", "logistic regression on words", guesses))
    return Evaluation("date", method, views, {"documents": learnt})
