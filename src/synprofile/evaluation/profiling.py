"""Evaluating profiles: of a model on a test set, of prediction files, or by cross-validation."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from synprofile.corpus.author import Author
from synprofile.corpus.predictions import read_predictions
from synprofile.errors import Failure, SynprofileError, log
from synprofile.evaluation import baselines
from synprofile.evaluation.folds import cross_validate, folds_of, outcomes_of
from synprofile.evaluation.matching import matched
from synprofile.evaluation.measures import scored_labels
from synprofile.evaluation.outcomes import Evaluation, Outcome, View, best
from synprofile.features.counts import CountCollector, CountMatrix
from synprofile.features.keys import Counts, string_keys
from synprofile.features.passage import Passage
from synprofile.learning.arrays import Floats, Index, Mask
from synprofile.learning.dataset import Dataset
from synprofile.learning.model import LanguageModel
from synprofile.parallel.batches import attempt
from synprofile.profiling import persons
from synprofile.profiling.model import Profile, ProfileModel
from synprofile.profiling.posts import masked
from synprofile.profiling.prediction import Prediction, characters, identity_of
from synprofile.profiling.profiler import Profiler
from synprofile.profiling.reading import score
from synprofile.profiling.recognition import IDENTITY, same_writer
from synprofile.text.language import identify

_Tested = tuple[Profile, list[tuple[int, dict]], Floats | None, list[Counts]]
"""A profile, the guesses from excerpts, the likeness to each training author, and the two halves."""


def score_model(profiler: Profiler, authors: Sequence[Author], lang: str | None = None) -> Evaluation:
    work = partial(_test, profiler._prediction(lang))
    results = profiler.resources.batched(
        work, profiler._downloading(authors, lang), characters, "profiling", len(authors)
    )
    outcomes, profiles, likenesses, problems, halves = [], [], {}, [], CountCollector(min_count=2)
    for author, result in zip(authors, results, strict=True):
        if isinstance(result, Failure):
            problems.append(str(result))
            outcomes.append(Outcome(author.id, lang or _language(author), author.labels))
            own_halves = [Counts.of([])] * 2
        else:
            profile, shorter, likenesses[author.id], own_halves = result
            profiles.append(profile)
            outcome = Outcome(
                author.id, profile.lang, author.labels, best(profile.estimates), profile.estimates
            )
            outcomes.append(replace(outcome, size=profile.tweets, shorter=shorter, known=bool(profile.known)))
        for half in own_halves:
            halves.add(half)
    list(profiler._noting_parsers(profiles))
    files = [replace(author, lang=outcome.lang) for author, outcome in zip(authors, outcomes, strict=True)]
    people = _assign_people(outcomes, files, halves.finish() if profiler.join else None)
    outcomes = matched(outcomes)
    _require_scores(outcomes, problems, authors, "the model")

    notes, models = {}, {}
    for code in sorted({outcome.lang for outcome in outcomes if outcome.predicted}):
        model = profiler.model_for(code)
        own = [(o, a) for o, a in zip(outcomes, authors, strict=True) if o.lang == code and o.predicted]
        notes[code] = _mark_known(model, code, own, likenesses)
        models[code] = model.languages[code]
    mixed = {outcome.lang for outcome in outcomes if outcome.known}
    strangers = [outcome for outcome in outcomes if outcome.lang in mixed and not outcome.known]
    views = [View("all", "all authors", outcomes), View("strangers", "strangers only", strangers)]
    return Evaluation("profile", "a model on a test set", views, models, notes, problems, people.joined)


def score_predictions(folder: Path, authors: Sequence[Author], lang: str | None = None) -> Evaluation:
    predictions = read_predictions(folder)
    outcomes, problems = [], []
    for author in authors:
        if author.id not in predictions:
            problems.append(f"{folder}: the prediction for {author.id} is missing")
        stated, labels = predictions.get(author.id, ("", {}))
        outcomes.append(
            Outcome(author.id, lang or author.lang or stated or _language(author), author.labels, labels)
        )
    people = _assign_people(outcomes, authors, None)
    outcomes = matched(outcomes)
    _require_scores(outcomes, problems, authors, str(folder))
    notes = dict.fromkeys({o.lang for o in outcomes}, "Files alone don't show who was known from training.")
    views = [View("all", "all authors", outcomes)]
    return Evaluation("profile", "prediction files", views, {}, notes, problems, people.joined)


def cross_validation(
    profiler: Profiler, authors: Sequence[Author], count: int, lang: str | None = None
) -> Evaluation:
    recipe, models = profiler._recipe, dict[str, LanguageModel]()
    found, people = profiler._extract(authors, lang)
    dataset, writers = found.dataset, people.numbers

    def run(groups: Index, train: Mask) -> list[Outcome]:
        texts = {} if models else found.texts  # Only the first fold's telling features are shown.
        model = ProfileModel.train(recipe, dataset.select(train), groups[train], texts, profiler.jobs)
        models.update({code: learnt for code, learnt in model.languages.items() if code not in models})
        return held_out(model, dataset.select(~train))

    strangers = shuffled = cross_validate(folds_of(dataset, writers, count), writers, partial(run, writers))
    if people.joined:
        # As most published work does it: blind to who wrote what, unless the recipe is about just that.
        files = np.arange(len(writers))
        blind = partial(run, writers if recipe.recognise else files)
        shuffled = cross_validate(folds_of(dataset, files, count), writers, blind)
    by_id = {author.id: author for author in authors}
    texts = ["\n".join(masked(by_id[outcome.id])[0]) for outcome in strangers]
    views = [
        View("strangers", "strangers (a person in one fold)", matched(strangers)),
        View("shuffled", "shuffled files", matched(shuffled)),
        View("tfidf", baselines.TITLE, baselines.tfidf_outcomes(texts, strangers)),
    ]
    spoken = dataset.languages[dataset.whole]
    notes = {code: _grouping_note(writers[spoken == code]) for code in np.unique(spoken).tolist()}
    return Evaluation("profile", f"{count}-fold cross-validation", views, models, notes, [], people.joined)


def held_out(model: ProfileModel, dataset: Dataset) -> list[Outcome]:
    """An outcome for each example. One in a language that the model lacks has no prediction."""
    outcomes = [Outcome(example.id, example.lang, example.labels) for example in dataset.examples]
    for lang, learnt in model.languages.items():
        if not (chosen := dataset.languages[dataset.whole] == lang).any():
            continue
        own, index, known = dataset.select(chosen), model.indexes.get(lang), {}
        if index and index.recogniser:
            counts = own.features[IDENTITY]
            matrix, rows = counts.csr(), np.flatnonzero(own.whole).tolist()
            for row in rows:
                one = matrix[[row]]
                if match := index.recognise(index.likeness(Counts(counts.keys[one.indices], one.data))):
                    known[row] = match
        found = outcomes_of(own, learnt, partial(model.assess, lang, known=known), own.posts)
        for place, outcome in zip(np.flatnonzero(chosen).tolist(), found, strict=True):
            outcomes[place] = outcome
    return outcomes


def _test(prediction: Prediction, authors: list[Author | Failure]) -> list[_Tested | Failure]:
    def test(author: Author) -> _Tested:
        prepared = prediction.prepare(author)
        (profile,), lang = prediction.profiles([prepared]), prepared.posts.lang
        model, reader, shorter = prediction.model_for(lang), prediction.reader(lang), []
        if parts := prepared.slices[0].excerpts(model.recipe.excerpts):
            found = model.assess(
                lang, score(model.languages[lang], list(map(reader.sample, reader.texts(parts))))
            )
            shorter = [(len(part.texts), best(own.estimates)) for part, own in zip(parts, found, strict=True)]
        likeness = model.indexes[lang].likeness(identity_of(prepared)) if lang in model.indexes else None
        halves = [persons.FAMILY.count(Passage(half, lang)) for half in prepared.slices[0].halves()]
        return profile, shorter, likeness, halves

    return [attempt(test, author) for author in authors]


def _assign_people(
    outcomes: list[Outcome], authors: Sequence[Author], halves: CountMatrix | None
) -> persons.People:
    people = persons.find_people(authors, halves)
    if people.joined:
        log.info("%s", people.summary())
    for outcome, person in zip(outcomes, people.numbers.tolist(), strict=True):
        outcome.person = person
    return people


def _mark_known(model: ProfileModel, lang: str, own: list[tuple[Outcome, Author]], likenesses: dict) -> str:
    """Mark the outcomes of the people who are in the training set, and say how that was told."""
    named = np.array([author.person is not None and model.person_keys is not None for _, author in own])
    known = np.zeros(len(own), bool)
    if index := model.indexes.get(lang):
        likeness = np.array([likenesses[outcome.id] for outcome, _ in own])
        known[:] = same_writer(likeness, [outcome.gold for outcome, _ in own], index.labels).any(axis=1)
        known |= [outcome.known for outcome, _ in own]  # The recogniser's own matches.
    if model.person_keys is not None:
        known[named] = np.isin(
            string_keys([a.person for _, a in own if a.person is not None]), model.person_keys
        )
    for (outcome, _), flag in zip(own, known.tolist(), strict=True):
        outcome.known = flag
    if index or named.all():
        return f"{known.sum()} of {len(own)} authors seem to be known from training."
    start = f"{known.sum()} authors are known from training by the person column. " * bool(named.any())
    return start + "The model keeps no author's text, so it can't tell who else it was trained on."


def _grouping_note(writers: Index) -> str:
    return f"The {len(writers)} files seem to be by {len(np.unique(writers))} people."


def _language(author: Author) -> str:
    return author.lang or identify(author.posts) or "unknown"


def _require_scores(
    outcomes: list[Outcome], problems: list[str], authors: Sequence[Author], source: str
) -> None:
    if len(problems) == len(outcomes):
        raise SynprofileError(f"no author could be scored; {problems[0]}")
    if not scored_labels(outcomes):
        raise SynprofileError(f"{source} has none of the labels {', '.join(authors[0].labels)}")
