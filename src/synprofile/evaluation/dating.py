"""Evaluating dates: of a model on a test set, or by cross-validation, beside the shared task's baseline."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from synprofile.corpus.documents import Document
from synprofile.dating.dater import Dater, with_target
from synprofile.dating.model import BASELINE, BASELINE_FAMILY, DateModel, labels_of, posts_of
from synprofile.errors import Failure, SynprofileError
from synprofile.evaluation.folds import cross_validate, folds_of, outcomes_of
from synprofile.evaluation.matching import matched
from synprofile.evaluation.outcomes import Evaluation, Outcome, View, best
from synprofile.learning.arrays import Mask
from synprofile.learning.model import LanguageModel
from synprofile.learning.recipe import load_recipe
from synprofile.profiling.reading import score


def score_model(dater: Dater, documents: Sequence[Document]) -> Evaluation:
    model = dater.model
    dated = with_target(documents, model.target)
    outcomes: list[Outcome] = []
    for result in dater.resources.each(
        partial(_test, model, bool(dater.cache)), dated, "dating", len(dated), "document"
    ):
        if isinstance(result, Failure):
            raise SynprofileError(str(result))
        outcomes.append(replace(result, person=len(outcomes)))
    return _evaluation("a model on a test set", outcomes, model.model)


def cross_validation(
    dater: Dater, documents: Sequence[Document], count: int, lang: str | None = None
) -> Evaluation:
    recipe, first = load_recipe(dater.config, "date"), list[LanguageModel]()
    target, found, groups = dater._extract(documents, lang)
    (texts,) = found.texts.values()

    def run(train: Mask) -> list[Outcome]:
        own, test = found.dataset.select(train), found.dataset.select(~train)
        model = DateModel.train(recipe, target, own, groups[train], () if first else texts, dater.jobs)
        first[:] = first or [model.model]
        outcomes = outcomes_of(test, model.model, model.model.assess, test.lengths)
        if model.baseline:
            guesses = model.baseline.predict(test.features[BASELINE].select(test.whole))
            for outcome, guess in zip(outcomes, guesses, strict=True):
                outcome.predicted[BASELINE] = guess
        return outcomes

    outcomes = cross_validate(folds_of(found.dataset, groups, count), groups, run)
    return _evaluation(f"{count}-fold cross-validation", outcomes, first[0])


def _test(model: DateModel, cache: bool, document: Document) -> Outcome:
    reader, posts = (
        replace(model.reader(cache), extra={BASELINE: BASELINE_FAMILY}),
        posts_of(document, model.recipe, model.lang),
    )
    samples = list(map(reader.sample, reader.texts([posts, *posts.excerpts(model.recipe.excerpts)])))
    whole, *parts = (found.estimates for found in model.model.assess(score(model.model, samples)))
    outcome = Outcome(
        document.id, "", labels_of(document, model.target), best(whole), whole, size=samples[0].length
    )
    outcome.shorter = [(sample.length, best(part)) for sample, part in zip(samples[1:], parts, strict=True)]
    if model.baseline:
        (outcome.predicted[BASELINE],) = model.baseline.predict([samples[0].features[BASELINE]])
    return outcome


def _evaluation(method: str, outcomes: Sequence[Outcome], model: LanguageModel) -> Evaluation:
    guesses = [outcome.predicted.pop(BASELINE, None) for outcome in outcomes]
    outcomes = matched([replace(outcome, lang="documents") for outcome in outcomes])
    views = [View("model", "the model", list(outcomes))]
    if guesses[0] is not None:
        target = next(iter(outcomes[0].gold))
        guessed = [
            replace(o, predicted={target: g or ""}, estimates={})
            for o, g in zip(outcomes, guesses, strict=True)
        ]
        views.append(View("logistic", "logistic regression on words", guessed))
    return Evaluation("date", method, views, {"documents": model})
