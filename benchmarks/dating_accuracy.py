"""How well years are told with authors held out, and whether a document's length moves its date.

python benchmarks/dating_accuracy.py DOCUMENTS.csv [WORDS]

The table needs `text`, `year` and `author`. With WORDS, models are trained on whole documents and on one
excerpt of that length from each, and both are tested on both.
"""

import sys
from dataclasses import replace

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge

from synprofile import Dater
from synprofile.corpus.documents import read_dated
from synprofile.dating.training import train
from synprofile.learning.folds import deal_folds


def excerpt(document, length, chance):
    words = document.text.split()
    start = chance.integers(max(1, len(words) - length))
    return replace(document, text=" ".join(words[start : start + length]))


def main(path, length=None):
    whole, chance = read_dated(path), np.random.default_rng(0)
    forms = {"whole": whole}
    if length:
        forms = {"excerpts": [excerpt(document, int(length), chance) for document in whole]} | forms
    years = np.array([document.year for document in whole])
    folds = deal_folds(
        np.unique([document.author for document in whole], return_inverse=True)[1], [years], 5, 1
    )
    vectoriser = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    print("| trained on | tested on | mean error | 80% ranges hold | without a date | tf-idf and ridge |")
    for trained, documents in forms.items():
        dater = Dater(jobs=1)
        collection, found = (
            dater._extract(documents, None),
            {name: np.zeros((len(years), 5)) for name in forms},
        )
        vectoriser.fit(document.text for document in documents)
        vectors = {name: vectoriser.transform(d.text for d in own) for name, own in forms.items()}
        for test in (folds == fold for fold in range(5)):
            model = train(dater._recipe("year"), replace(collection.select(~test), texts=()), 1)
            ridge = Ridge().fit(vectors[trained][~test], years[~test])
            for name, own in forms.items():
                estimates = [d.estimates["year"] for d in model.date([own[n] for n in np.flatnonzero(test)])]
                found[name][test, :4] = [[e.best, *e.interval, not e.evidence] for e in estimates]
                found[name][test, 4] = ridge.predict(vectors[name][test])
        for name, table in found.items():
            best, low, high, undated, simple = table.T
            error, held = np.abs(best - years).mean(), np.mean((low <= years) & (years <= high))
            cells = f"{error:.1f} | {held:.0%} | {undated.sum():.0f} | {np.abs(simple - years).mean():.1f}"
            print(f"| {trained} | {name} | {cells} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
