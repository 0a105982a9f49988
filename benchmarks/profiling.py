"""Speed and memory of profiling, beside spaCy with plain Python on the same cores.

python benchmarks/profiling.py DATA [extraction profile scale commands train blogs crowd]

DATA holds pan15, pan17-es, pan18-en and blogs-en. The baseline needs spaCy and its en_core_web_sm.
"""

import csv
import os
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from baselines import plain_ngrams
from timing import BASELINE, SYNPROFILE, timed

from synprofile.corpus.labels.corpora import read_corpus
from synprofile.corpus.sources import read_authors
from synprofile.features.syntactic import Syntactic
from synprofile.learning.recipe import load_recipe
from synprofile.parallel.workers import usable_cores
from synprofile.profiling.posts import Posts
from synprofile.profiling.reading import Reader


def last_authors(corpus, count, work):
    folder = work / f"{corpus.name}-{count}"
    if not folder.exists():
        folder.mkdir()
        for path in sorted(corpus.glob("*.xml"))[-count:]:
            shutil.copy(path, folder)
    return folder


def extraction(data, work):
    authors = read_authors([last_authors(data / "pan18-en", 30, work)])
    passages = [
        text.whole for text in Reader(load_recipe("paper"), "bundled").texts(list(map(Posts.of, authors)))
    ]
    start = time.process_time()
    totals = [Syntactic().count(passage.bare()).counts.sum() for passage in passages]
    ours, plain = time.process_time() - start, 0.0
    for passage, total in zip(passages, totals, strict=True):
        columns = [passage.bare().column(name) for name in ("word", "lemma", "pos", "rel")]
        rows = list(zip(*([c.strings[i] for i in c.index] for c in columns), strict=True))
        heads, bounds, counts = passage.trees.head.tolist(), passage.trees.sentences.tolist(), Counter()
        start = time.process_time()
        for first, end in zip(bounds, bounds[1:], strict=False):
            plain_ngrams(rows[first:end], heads[first:end], counts)
        plain += time.process_time() - start
        if counts.total() != total:
            sys.exit("the two extractors disagree")
    words = sum(len(passage.trees) for passage in passages)
    print(f"extraction: {words / ours:,.0f} words/s; plain Python {words / plain:,.0f}; {plain / ours:.1f}x")


def profile(data, work):
    print("--help:", timed(*SYNPROFILE, "--help", repeat=5))
    for count, repeat in ((1, 3), (300, 1)):
        folder = last_authors(data / "pan18-en", count, work)
        ours = timed(*SYNPROFILE, "profile", folder, "-o", work / "out", "--overwrite", repeat=repeat)
        one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        theirs = timed(*BASELINE, "ngrams", folder, usable_cores(), repeat=repeat, environment=one_thread)
        print(f"profile, {count} authors: {ours}; baseline {theirs}; {theirs.seconds / ours.seconds:.1f}x")


def scale(data, work):
    for count in (100, 1000):
        print(
            f"profile, {count} authors:",
            timed(*SYNPROFILE, "profile", last_authors(data / "pan18-en", count, work)),
        )
    table = mixed_authors(data, 20_000, 3, work)
    print(
        "profile, 20,000 authors of 3 tweets:",
        timed(*SYNPROFILE, "profile", table, "--format", "csv", failures=True),
    )
    authors = read_authors([last_authors(data / "pan18-en", 2000, work)])
    tweets = [" ".join(post.split()) for author in authors for post in author.posts]
    for count in (20_000, 200_000):
        (work / "prolific.txt").write_text("\n".join(tweets[:count]))
        print(
            f"profile, one author of {count:,} tweets:", timed(*SYNPROFILE, "profile", work / "prolific.txt")
        )


def commands(data, work):
    for lang in ("en", "es", "it", "nl"):
        folder = last_authors(data / "pan15/train" / lang, 32, work)
        costs = {name: timed(*SYNPROFILE, name, folder).seconds for name in ("profile", "parse", "ngrams")}
        print(f"{lang}, 32 authors:", ", ".join(f"{name} {seconds:.1f} s" for name, seconds in costs.items()))
    english, model = data / "pan15/train/en", work / "en.model"
    for config in ("paper", "default"):
        print(
            f"train PAN15 en, {config}:",
            timed(*SYNPROFILE, "train", english, "-o", model, "--config", config),
        )
    print(
        "evaluate -m, PAN15 en:", timed(*SYNPROFILE, "evaluate", english, "-m", model, "-o", work / "report")
    )
    print("evaluate --cv 5, PAN15 en:", timed(*SYNPROFILE, "evaluate", english, "--cv", 5))
    for count in (1, 100):
        folder = last_authors(data / "pan17-es", count, work)
        code = f"import synprofile; synprofile.profile({str(folder)!r})"
        print(f"synprofile.profile, {count} authors:", timed(sys.executable, "-c", code))
    print(
        "profile --report, 100 authors:",
        timed(*SYNPROFILE, "profile", folder, "--report", work / "page.html"),
    )
    code = (
        "from pathlib import Path; from synprofile import SyntacticVectorizer as V;"
        "from synprofile.corpus.sources import read_authors as read;"
        f"V('es', min_df=2).fit_transform([author.posts for author in read([Path({str(folder)!r})])])"
    )
    print("SyntacticVectorizer, 100 authors:", timed(sys.executable, "-c", code))


def mixed_authors(data, count, tweets, work):
    """A table of invented authors, each of whom has tweets of five people of one gender."""
    people, chance, path = read_corpus([data / "pan18-en"]), random.Random(0), work / f"{count}x{tweets}.csv"
    by_gender = [[p for p in people if p.labels["gender"] == gender] for gender in ("female", "male")]
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["author", "gender", "text"])
        for number in range(count):
            sources = chance.sample(by_gender[number % 2], 5)
            for post in chance.sample([post for person in sources for post in person.posts], tweets):
                rows.writerow([f"a{number}", sources[0].labels["gender"], post])
    return path


def train_on(table, work, *options):
    return timed(*SYNPROFILE, "train", table, "-o", work / "large.model", *options)


def train(data, work):
    table = mixed_authors(data, 12_000, 100, work)
    print("train, 12,000 authors of 100 tweets:", train_on(table, work, "--label", "gender"))


def blogs(data, work):
    """Gender and age."""
    people = read_corpus([data / "blogs-en"])
    for count in (900, 9000):
        with (work / "blogs.csv").open("w", newline="") as file:
            rows = (
                [p.id, p.labels["gender"], p.labels["age"], post] for p in people[:count] for post in p.posts
            )
            csv.writer(file).writerows([["author", "gender", "age", "text"], *rows])
        print(
            f"train, {count} bloggers:",
            train_on(work / "blogs.csv", work, "--label", "gender", "--label", "age"),
        )


def crowd(data, work):
    table = mixed_authors(data, 100_000, 20, work)
    print("train, 100,000 authors of 20 tweets:", train_on(table, work, "--label", "gender"))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    parts = {part.__name__: part for part in (extraction, profile, scale, commands, train, blogs, crowd)}
    print(f"{usable_cores()} cores, load {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[2:] or parts:
            parts[name](Path(sys.argv[1]), Path(scratch))
