"""Whether n-grams of morphological features and relation subtypes help to tell gender.

python benchmarks/morphology.py CORPUS [AUTHORS]

A probe: logistic regression on sublinear tf-idf, in five folds repeated three times, on a sample with as many
women as men. Each set of n-grams has unit length. Brackets hold a 95% bootstrap interval over the authors.
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold

from synprofile.analysis.matrix import author_totals, ngram_matrix
from synprofile.analysis.ngram_types import families_of
from synprofile.analysis.writings import Parsing
from synprofile.corpus.labels.corpora import read_corpus
from synprofile.errors import Failure
from synprofile.parallel.batches import Resources

SETS = {
    "words": families_of(["words"], (1, 2), lowercase=True),
    "syntax": families_of(["pos", "rel"], (1, 3)),
    "subtypes": families_of(["deprel"], (1, 3)),
    "morphology": families_of(["feats", "pos/feats", "deprel/feats"], (1, 2)),
}
CONTRASTS = [
    ("syntax", "syntax subtypes"),
    ("syntax", "syntax morphology"),
    ("words", "words morphology"),
    ("words syntax", "words syntax subtypes morphology"),
]


def held_out(parts, women):
    """Each author's mean held-out margin. The regression runs on the kernel's square root, which is small."""
    margins = np.zeros(len(women))
    values, vectors = np.linalg.eigh(sum((part @ part.T).toarray() for part in parts) / len(parts))
    rows = vectors * np.sqrt(values.clip(0))
    for train, test in RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=0).split(rows, women):
        margins[test] += LogisticRegression(C=10).fit(rows[train], women[train]).decision_function(rows[test])
    return margins


def main(corpus, most=600):
    chance, authors = np.random.default_rng(0), read_corpus([Path(corpus)])
    sides = [[a for a in authors if a.labels.get("gender") == gender] for gender in ("female", "male")]
    size = min(int(most) // 2, *map(len, sides))
    sample = [side[place] for side in sides for place in chance.choice(len(side), size, replace=False)]
    results = Parsing(resources=Resources(cache=True), morphology=True).each(author_totals, sample)
    kept = [pair for pair in zip(sample, results, strict=True) if not isinstance(pair[1], Failure)]
    women, parsed = (
        np.array([author.labels["gender"] == "female" for author, _ in kept]),
        [p for _, p in kept],
    )
    # The vocabulary and idf come from all the authors. They use no label.
    tfidf = TfidfTransformer(sublinear_tf=True)
    parts = {name: tfidf.fit_transform(ngram_matrix(parsed, own, 3).counts) for name, own in SETS.items()}
    draws = chance.integers(len(women), size=(300, len(women)))
    print(f"{corpus}: {len(women)} authors, AUC")
    for contrast in CONTRASTS:
        before, after = (held_out([parts[name] for name in names.split()], women) for names in contrast)
        gains = [roc_auc_score(women[d], after[d]) - roc_auc_score(women[d], before[d]) for d in draws]
        low, high = np.quantile(gains, [0.025, 0.975])
        first, second = roc_auc_score(women, before), roc_auc_score(women, after)
        gain = f"{second - first:+.3f} [{low:+.3f}, {high:+.3f}]"
        print(f"  {contrast[0]} {first:.3f}; {contrast[1]} {second:.3f}; {gain}")


if __name__ == "__main__":
    main(*sys.argv[1:])
