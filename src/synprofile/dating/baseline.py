"""The baseline of the shared task DaDoEval, which a model for periods carries to be scored beside it."""

import warnings
from dataclasses import dataclass

import numpy as np

from synprofile.corpus.labels.kinds import Label
from synprofile.dating.slices import ByDocument
from synprofile.features.counts import CountMatrix, SparseRows
from synprofile.features.surface import Words
from synprofile.features.weighting import FittedFamily, Raw
from synprofile.learning.dataset import Dataset

BASELINE = " baseline"
BASELINE_FAMILY = Words(tokens="plain", sizes=(1, 1), lowercase=True, tfidf=True)


@dataclass(frozen=True)
class Baseline:
    """Logistic regression on the tf-idf of words."""

    fitted: FittedFamily
    classes: list[str]
    weights: np.ndarray
    """Columns by classes; the last row is the intercept."""

    @classmethod
    def of(cls, slices: Dataset, documents: ByDocument, label: Label) -> "Baseline":
        from sklearn.linear_model import LogisticRegression
        from threadpoolctl import threadpool_limits

        counts, dataset = word_counts(slices, documents), documents.dataset
        fitted = FittedFamily.fit(BASELINE_FAMILY, counts)
        weights = np.zeros((fitted.width + 1, len(label.classes)), np.float32)
        if fitted.width and len(label.classes) > 1:
            # Its vectors are too short to share between threads, and it would warn of small classes.
            with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=UserWarning):
                learner = LogisticRegression(max_iter=1000)
                learner.fit(fitted.transform(counts), dataset.values(label)[dataset.whole])
            weights[:, -len(learner.coef_) :] = np.vstack([learner.coef_.T, learner.intercept_])
        return cls(fitted, list(label.classes), weights)

    def predict(self, raw: Raw) -> list[str]:
        scores = self.fitted.transform(raw) @ self.weights[:-1] + self.weights[-1]
        return [self.classes[best] for best in scores.argmax(axis=1)]


def word_counts(slices: Dataset, documents: ByDocument) -> CountMatrix:
    """Each document's words, summed over its slices."""
    counts, members = slices.features[BASELINE], documents.means[documents.dataset.whole] > 0
    return CountMatrix(counts.keys, [SparseRows.of(members.astype(np.float32) @ counts.csr())])
