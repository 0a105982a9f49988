"""Dating invented collections, in which each word is in fashion for some decades."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs

import synprofile
from synprofile import Dater, Document
from synprofile.dating.slices import slices_of
from synprofile.dating.works import BY_NAME, BY_TEXT, BY_WORDS, group
from synprofile.parallel.batches import Resources

COMMON = [
    "the",
    "of",
    "and",
    "to",
    "in",
    "that",
    "it",
    "was",
    "for",
    "with",
    "they",
    "had",
    "this",
    "from",
    "which",
    "were",
    "not",
    ",",
    ".",
]
PEAKS = np.linspace(1780, 2020, 400)


def word(number):
    return "".join(
        "bcdfglmnprst"[number // 12**place % 12] + "aeio"[(number + place) % 4] for place in range(4)
    )


def text(chance, year, words=200, own=None):
    """`own` numbers a set of names, such as a novel has."""
    fashion = np.exp(-(((PEAKS - year) / 25) ** 2) / 2) + 0.15
    kinds = [
        chance.choice(COMMON, words),
        [word(n) for n in chance.choice(len(PEAKS), words, p=fashion / fashion.sum())],
        [word(n) for n in chance.integers(1000, 3000, words)],
        [word(5000 + 12 * (own or 0) + n) for n in chance.integers(0, 12, words)],
    ]
    shares = [0.6, 0.15, 0.25, 0] if own is None else [0.6, 0.1, 0.15, 0.15]
    return " ".join(np.choose(chance.choice(4, words, p=shares), kinds))


def collection(seed, count, words=200):
    chance = np.random.default_rng(seed)
    years = chance.integers(1800, 2001, count).tolist()
    return [Document(f"d{n}", text(chance, year, words), year=year) for n, year in enumerate(years)]


def years_of(dater, documents):
    """Rows of the truth, the estimate and the ends of its range."""
    estimates = [dating.estimates["year"] for dating in dater.datings(documents)]
    assert all(estimate.evidence for estimate in estimates)
    return np.array([[d.year, e.best, *e.interval] for d, e in zip(documents, estimates, strict=True)]).T


@pytest.fixture(scope="module")
def dater():
    found = Dater(jobs=1).fit(collection(0, 120))
    found._model = replace(found.model, languages=())  # The invented words are in no language.
    return found


def test_ranges_hold_about_four_in_five(dater):
    truth, best, low, high = years_of(dater, collection(1, 150))
    assert np.abs(best - truth).mean() < 20
    assert 0.7 < np.mean((low <= truth) & (truth <= high)) < 0.92


@pytest.mark.parametrize("year", [1840, 1960])
def test_a_date_does_not_drift_with_length(dater, year):
    whole = text(np.random.default_rng(year), year, 8000)
    long, *parts = years_of(
        dater, [Document("d", part, year=year) for part in (whole, *slices_of(whole, 200))]
    )[1]
    assert long == pytest.approx(np.median(parts), abs=6)
    assert long == pytest.approx(year, abs=15)


def test_a_model_of_long_documents_dates_short_ones():
    dater = Dater(jobs=1).fit(collection(2, 30, 2500))
    assert (dater.model.slice_words, dater.model.model.examples) == (1000, 30)
    dater._model = replace(dater.model, languages=())
    truth, best, _, _ = years_of(dater, collection(3, 40, 400))
    assert 0.75 < np.polyfit(truth, best, 1)[0] < 1.1


@pytest.mark.parametrize("words", [1, 149, 151, 1234])
def test_slices_keep_every_word(words):
    whole = " ".join(map(str, range(words)))
    assert " ".join(slices_of(whole, 100)) == whole
    assert len(slices_of(whole, 100, 3)) == min(3, max(1, round(words / 100)))


def test_the_years_and_the_explanation_agree_with_the_estimate(dater, tmp_path):
    dater.save(tmp_path / "m")
    documents = collection(4, 4, 500)
    for dating, before in zip(
        Dater.load(tmp_path / "m").datings(documents, True), dater.datings(documents), strict=True
    ):
        year, why = dating.estimates["year"], dating.explanations["year"]
        assert year == before.estimates["year"]
        assert sum(dating.years.values()) == pytest.approx(1)
        assert sum(p for y, p in dating.years.items() if y < year.best) == pytest.approx(0.5, abs=0.06)
        assert sum(why.sides) == pytest.approx(sum(why.totals.values()), abs=0.01)
        (usual,) = {round(d.explanations["year"].start) for d in dater.datings(documents[:1], True)}
        assert why.start == pytest.approx(usual, abs=8)  # So the words account for the move.


def test_unlike_text_gets_no_date(dater):
    (dating,) = dater.datings(["x = [1] ; y = { 2 } ; " * 60], True)
    assert (dating.label, dating.years, dating.explanations) == ("", {}, {})
    assert dating.estimates["year"].note == "unlike the training text"


def random_periods(parts, seed=0):
    chance = np.random.default_rng(seed)
    documents = []
    for number in range(30):
        period = "abc"[chance.integers(3)]
        documents += [replace(part, period=period) for part in parts(chance, number)]
    return documents


def copies(chance, number):
    whole = text(chance, 1900, 300)
    return [
        Document(f"{number}a", whole),
        Document(f"{number}b", "Reprinted: " + whole[len(whole) // 2 :].upper()),
    ]


def chapters(chance, number):
    return [Document(str(chance.integers(10**9)), text(chance, 1900, 300, number)) for _ in range(3)]


def named(chance, number):
    return [Document(f"{word(number)}_ch{part}.txt", text(chance, 1900, 60)) for part in (1, 2)]


@pytest.mark.parametrize(("parts", "reason"), [(copies, BY_TEXT), (chapters, BY_WORDS), (named, BY_NAME)])
def test_copies_and_chapters_give_no_false_evidence(parts, reason):
    documents = random_periods(parts)
    grouping = group(documents, Resources(1))
    assert [why for _, why in grouping.joined] == [reason] * 30
    quality = Dater(jobs=1).fit(documents).model.model.predictors["period"].quality
    assert (quality.evidence, quality.persons) == (False, 30)


def test_separate_documents_stay_apart():
    assert group(collection(5, 60), Resources(1)).joined == []


@pytest.mark.parametrize(("authors", "held_out"), [("abc", True), ("abcdefghij", True), ("aaab", False)])
def test_authors_are_held_out(authors, held_out):
    documents = [replace(d, author=authors[n % len(authors)]) for n, d in enumerate(collection(6, 48))]
    results = synprofile.evaluate(documents, model=Dater(jobs=1), cv=4)
    folds = results.predictions.groupby(results.predictions.id.map({d.id: d.author for d in documents})).fold
    section = results.summary["languages"]["documents"]
    assert (folds.nunique().max() == 1) == ("those for a new author" in section["note"]) == held_out
    errors = (results.predictions.year_predicted - results.predictions.year_true).abs()
    assert section["worst"][0]["id"] == results.predictions.id[errors.idxmax()]
    assert section["scores"]["tfidf"]["title"] == "tf-idf and ridge"


def test_one_table_is_enough_and_another_language_gets_no_date(run, root, tmp_path):
    with (root / "data/documents/labels.tsv").open() as file:
        labels = list(csv.DictReader(file, delimiter="\t"))
    rows = [
        [(root / "data/documents/dated" / row["file"]).read_text(), row["year"], f"w{n % 12}"]
        for n, row in enumerate(labels)
    ]
    italian = [
        "La legge fu approvata dalla camera dopo una lunga discussione sul bilancio dello stato.",
        "c. 1900",
        "w",
    ]
    for name, own in ("train.csv", rows), ("new.csv", [rows[0], italian]):
        with (tmp_path / name).open("w", newline="") as file:
            csv.writer(file).writerows([["words", "year", "by"], *own])
    columns = "--text-column", "words", "--author-column", "by", "-j", 1
    assert (
        "12 authors are held out"
        in run("date", "train", tmp_path / "train.csv", "-o", tmp_path / "m", *columns).err
    )
    arguments = "date", "predict", tmp_path / "new.csv", "-m", tmp_path / "m", *columns
    result = run(*arguments, "--keep", "year", "--format", "json", "-o", tmp_path / "out.tsv")
    known, foreign = json.loads(result.out)
    assert known["columns"] == {"by": "w0", "year": rows[0][1]}
    assert (foreign["labels"]["year"]["estimate"], foreign["ngrams"]) == (None, [])
    assert (tmp_path / "out.tsv").read_text().splitlines() == [
        f"1\t{known['labels']['year']['estimate']:.0f}",
        "2\t",
    ]
    assert "empty label for 1 of the documents: in another language: it, not en" in result.err
    assert "no date: in another language" in run(*arguments).out


def test_a_collection_too_large_for_the_gram_matrix_is_dated_as_well(dater):
    recipe = structs.replace(dater.model.recipe, svm=structs.replace(dater.model.recipe.svm, gram_rows=100))
    large = Dater(recipe, jobs=1).fit(collection(0, 120))
    large._model = replace(large.model, languages=())
    assert recipe.svm.C[0] > large.model.model.predictors["year"].svms[0].C
    documents = collection(7, 20)
    assert years_of(large, documents)[1] == pytest.approx(years_of(dater, documents)[1], abs=6)
