"""What a few lines of scikit-learn would score on the same folds: tf-idf of words with a linear model."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from synprofile.corpus.labels.kinds import labels_of
from synprofile.evaluation.outcomes import Outcome

TITLE = "tf-idf and linear SVM"
RIDGE_TITLE = "tf-idf and ridge"


def tfidf_outcomes(texts: Sequence[str], outcomes: Sequence[Outcome]) -> list[Outcome]:
    """For each outcome and its text, the guesses of a model trained on its language's other folds.

    The features are the sublinear tf-idf of the word 1-2-grams in two or more training texts. Classes are
    learnt by `LinearSVC` and numbers by `Ridge`, with their default settings.
    """
    from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
    from sklearn.linear_model import Ridge
    from sklearn.svm import LinearSVC

    guesses = [replace(outcome, predicted={}, estimates={}, shorter=[]) for outcome in outcomes]
    try:
        counts = CountVectorizer(ngram_range=(1, 2), min_df=2, dtype=np.float32).fit_transform(texts)
    except ValueError:  # No word occurs in two texts.
        return guesses
    gold = [outcome.gold for outcome in outcomes]
    labels = [(label, label.encode(gold)) for label in labels_of(gold)]
    languages, folds = np.array([o.lang for o in outcomes]), np.array([o.fold for o in outcomes])
    for lang, fold in sorted(set(zip(languages, folds, strict=True))):
        train, test = (languages == lang) & (folds != fold), (languages == lang) & (folds == fold)
        shared = counts[:, counts[train].getnnz(axis=0) >= 2]
        if not shared.shape[1]:
            continue
        vectors = TfidfTransformer(sublinear_tf=True).fit(shared[train]).transform(shared)
        for label, values in labels:
            known = train & ~np.isnan(values)
            if not known.any():
                continue
            found = np.full(test.sum(), values[known][0])
            if len(np.unique(values[known])) > 1:
                with warnings.catch_warnings(action="ignore"):  # About small classes, or slow convergence.
                    learner = LinearSVC(random_state=0) if label.classes else Ridge()
                    found = learner.fit(vectors[known], values[known]).predict(vectors[test])
            for row, value in zip(np.flatnonzero(test), found.tolist(), strict=True):
                guesses[row].predicted[label.name] = label.classes[int(value)] if label.classes else value
    return guesses
