"""Evaluating dates: of a model on a test set, or by cross-validation, beside simple baselines."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from synprofile.corpus.documents import Document
from synprofile.dating.baseline import BASELINE, BASELINE_FAMILY, word_counts
from synprofile.dating.dater import Dater, with_target
from synprofile.dating.model import DateModel, labels_of
from synprofile.errors import Failure, SynprofileError
from synprofile.evaluation import baselines
from synprofile.evaluation.folds import assessed_outcomes, cross_validate, folds_of
from synprofile.evaluation.matching import matched
from synprofile.evaluation.outcomes import Evaluation, Outcome, View, best
from synprofile.features.passage import Passage
from synprofile.learning.arrays import Mask
from synprofile.learning.model import LanguageModel
from synprofile.learning.predictor import NO_EVIDENCE

SECTION = "documents"
_AUTHORS_TO_RESAMPLE = 8
"""From this many authors on, the intervals of the scores treat each author's documents as one case."""


def score_model(dater: Dater, documents: Sequence[Document]) -> Evaluation:
    model = dater.model
    dated = with_target(documents, model.target)
    outcomes: list[Outcome] = []
    work, persons = partial(_test, model, bool(dater.cache)), dict[str | int, int]()
    results = dater.resources.each(work, dated, "dating", len(dated), "document")
    several = len({document.author for document in dated}) >= _AUTHORS_TO_RESAMPLE
    for place, (document, result) in enumerate(zip(dated, results, strict=True)):
        if isinstance(result, Failure):
            raise SynprofileError(str(result))
        writer = document.author if several and document.author else place
        outcomes.append(replace(result, person=persons.setdefault(writer, len(persons))))
    return _evaluation("a model on a test set", outcomes, model.model)


def cross_validation(
    dater: Dater, documents: Sequence[Document], count: int, lang: str | None = None
) -> Evaluation:
    from synprofile.dating.training import train

    collection = dater._extract(documents, lang)
    recipe, first = dater._recipe(collection.target), list[LanguageModel]()
    grouping, everything = collection.grouping, collection.by_document()

    def run(chosen: Mask) -> list[Outcome]:
        trained = np.isin(np.arange(len(collection.documents)), everything.numbers[chosen])
        own, test = collection.select(trained), collection.select(~trained)
        model = train(recipe, replace(own, texts=()) if first else own, dater.jobs)
        first[:] = first or [model.model]
        slices, tested = test.slices, test.by_document()
        rows = tested.dataset
        found = model.assess(tested.scores(model.scores(slices.features, slices.lengths, slices.tokens)))
        outcomes = assessed_outcomes(rows, found, rows.lengths)
        if model.baseline:
            for outcome, guess in zip(
                outcomes, model.baseline.predict(word_counts(slices, tested)), strict=True
            ):
                outcome.predicted[BASELINE] = guess
        return outcomes

    groups = grouping.groups[everything.numbers]
    count = min(count, len(np.unique(groups))) if grouping.by_author else count
    outcomes = cross_validate(folds_of(everything.dataset, groups, count), groups, run)
    found = _evaluation(f"{count}-fold cross-validation", outcomes, first[0], grouping.meaning)
    texts = [collection.documents[number].text for number in everything.numbers]
    title = baselines.RIDGE_TITLE if collection.target == "year" else baselines.TITLE
    simple = View("tfidf", title, baselines.tfidf_outcomes(texts, found.views[0].outcomes))
    return replace(found, views=[*found.views, simple], joined=grouping.joined)


def _test(model: DateModel, cache: bool, document: Document) -> Outcome:
    reader, slices = model.reader(cache), model.slices(document)
    excerpts = slices[len(slices) // 2].excerpts(model.recipe.excerpts)
    samples = list(map(reader.sample, reader.texts([*slices, *excerpts])))
    scores = model.score([samples[: len(slices)], *([sample] for sample in samples[len(slices) :])])
    (whole, *parts), (size, *sizes) = model.assess(scores), scores.lengths.tolist()
    estimates = model.in_language(document, whole.estimates)
    outcome = Outcome(
        document.id, "", labels_of(document, model.target), best(estimates), estimates, size=size
    )
    outcome.shorter = [(words, best(part.estimates)) for words, part in zip(sizes, parts, strict=True)]
    if model.baseline:
        words = BASELINE_FAMILY.count(Passage([part.texts[0] for part in slices], model.lang))
        (outcome.predicted[BASELINE],) = model.baseline.predict([words])
    return outcome


def _evaluation(method: str, outcomes: Sequence[Outcome], model: LanguageModel, note: str = "") -> Evaluation:
    guesses = [outcome.predicted.pop(BASELINE, None) for outcome in outcomes]
    outcomes = matched([replace(outcome, lang=SECTION) for outcome in outcomes])
    views, target = [View("model", "the model", list(outcomes))], next(iter(outcomes[0].gold))
    if guesses[0] is not None:
        guessed = [
            replace(o, predicted={target: g or ""}, estimates={})
            for o, g in zip(outcomes, guesses, strict=True)
        ]
        views.append(View("logistic", "logistic regression on words", guessed))
    causes = Counter(outcome.estimates[target].note for outcome in outcomes)
    for cause, count in causes.most_common():
        if cause not in (None, NO_EVIDENCE):
            note += f" No date for {count:,} ({cause}); the model's best guess is scored."
    return Evaluation("date", method, views, {SECTION: model}, {SECTION: note.strip()})
