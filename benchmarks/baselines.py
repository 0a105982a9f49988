"""What a user would write without synprofile. Each runs as a process of its own.

python benchmarks/baselines.py ngrams PAN_FOLDER PROCESSES
python benchmarks/baselines.py date TRAIN_FOLDER TRAIN.tsv TEST_FOLDER...
"""

import sys
from collections import Counter
from functools import cache
from multiprocessing import Pool
from pathlib import Path
from xml.etree import ElementTree

WORD, LEMMA, POS, REL = range(4)
TYPES = [(a, a) for a in range(4)] + [(a, b) for a in (WORD, POS, REL) for b in (WORD, POS, REL) if a != b]


def plain_ngrams(rows, heads, counts, smallest=3, largest=5):
    """Count a sentence's ten types. Each subtree's dependents are written once an attribute, and reused."""
    children = [[] for _ in rows]
    for word, head in enumerate(heads):
        if head:
            children[head - 1].append(word)

    def subtrees(word):
        growing = [(1, None, ("",) * 4)]
        for place, child in enumerate(children[word]):
            branches = subtrees(child)
            growing += [
                (
                    size + more,
                    place if first is None else first,
                    [f"{a},{b}" for a, b in zip(below, branch, strict=True)],
                )
                for size, first, below in growing
                if first is None or place - first < 8
                for more, branch in branches
                if size + more <= largest
            ]
        labels, found = rows[word], []
        for size, _, below in growing:
            inner = [f"[{text[1:]}]" for text in below] if size > 1 else below
            if size >= smallest:
                counts.update([(top, rest, labels[top] + inner[rest]) for top, rest in TYPES])
            if size < largest:
                found.append((size, [label + text for label, text in zip(labels, inner, strict=True)]))
        return found

    for word, head in enumerate(heads):
        if not head:
            subtrees(word)


@cache
def spacy_pipeline():
    import spacy

    return spacy.load("en_core_web_sm", exclude=["ner"])


def author_ngrams(path):
    counts = Counter()
    for tweet in spacy_pipeline().pipe(node.text or "" for node in ElementTree.parse(path).iter("document")):
        for sentence in tweet.sents:
            rows = [(token.text, token.lemma_, token.pos_, token.dep_) for token in sentence]
            heads = [0 if token.head == token else token.head.i - sentence.start + 1 for token in sentence]
            plain_ngrams(rows, heads, counts)
    return len(counts)


def ngrams(folder, processes):
    paths = sorted(Path(folder).glob("*.xml"))
    if len(paths) == 1:
        print(author_ngrams(paths[0]))
        return
    with Pool(int(processes)) as pool:
        print(sum(pool.imap_unordered(author_ngrams, paths)))


def date(folder, table, *tests):
    """Brivio's settings in plain scikit-learn."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.preprocessing import FunctionTransformer, MinMaxScaler
    from sklearn.svm import SVC

    features = make_union(
        TfidfVectorizer(ngram_range=(1, 2), min_df=0.004, max_df=0.9, lowercase=False),
        TfidfVectorizer(analyzer="char", ngram_range=(3, 5), min_df=0.001, max_df=0.3, lowercase=False),
        make_pipeline(FunctionTransformer(lambda texts: [[len(t.split())] for t in texts]), MinMaxScaler()),
    )
    model = make_pipeline(features, SVC(kernel="linear", C=0.881, tol=1e-12, class_weight="balanced"))
    rows = [line.split("\t") for line in Path(table).read_text().splitlines()]
    model.fit([Path(folder, name).read_text() for name, _ in rows], [period for _, period in rows])
    for test in tests:
        print(Counter(model.predict([path.read_text() for path in Path(test).glob("*.txt")]).tolist()))


if __name__ == "__main__":
    {"ngrams": ngrams, "date": date}[sys.argv[1]](*sys.argv[2:])
