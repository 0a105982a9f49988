from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import random_array
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from synprofile.features.agreement import Agreement
from synprofile.features.concepts import Concepts
from synprofile.features.counts import CountCollector
from synprofile.features.keys import Counts, locate
from synprofile.features.measures import Statistics
from synprofile.features.passage import Passage
from synprofile.features.surface import Characters, Words
from synprofile.features.vocabulary import common_keys
from synprofile.features.weighting import FittedFamily
from synprofile.learning.gram import add_gram, gram
from synprofile.parsing import load_parser

TEXTS = st.lists(st.text("abÈ😀 \n.'", max_size=25), max_size=4)


def listed(family, passage):
    return {
        n: c for found in family.listing(passage) for n, c in zip(found.ngrams, found.counts, strict=True)
    }


def parsed(texts, lang="en"):
    return Passage(texts, lang, load_parser("bundled", lang).parse(texts), repost_share=0.25)


@given(TEXTS, st.booleans())
def test_ngrams_are_scikit_learns(texts, lowercase):
    for family, analyser in [
        (Words(tokens="plain", sizes=(1, 3), lowercase=lowercase), "word"),
        (Characters(sizes=(2, 4), lowercase=lowercase), "char"),
    ]:
        reference = CountVectorizer(analyzer=analyser, ngram_range=family.sizes, lowercase=lowercase)
        expected = Counter(ngram for text in texts for ngram in reference.build_analyzer()(text))
        assert listed(family, Passage(texts, "en")) == expected


def test_weights_are_scikit_learns(invent):
    texts = [" ".join(invent.tweets(seed, count=3)) for seed in range(20)]
    family = Words(tokens="plain", tfidf=True, sublinear=True, min_df=0.1, max_df=0.8)
    rows = [family.count(Passage([text], "en")) for text in texts]
    reference = TfidfVectorizer(
        ngram_range=(1, 2), lowercase=False, sublinear_tf=True, min_df=0.1, max_df=0.8
    )
    expected = reference.fit_transform(texts)
    assert gram(FittedFamily.fit(family, collected(rows)).transform(rows)) == pytest.approx(
        (expected @ expected.T).toarray(), abs=1e-5
    )


def collected(rows):
    collector = CountCollector()
    for row in rows:
        collector.add(row)
    return collector.finish()


def test_a_row_of_pooled_texts_is_a_fifth_of_a_person():
    family = Words(tokens="plain", sizes=(1, 1), min_count=2)
    rows = [family.count(Passage([text], "en")) for text in ["common rare"] * 9 + ["common"]]
    kept = FittedFamily.fit(family, collected(rows), pooled=np.ones(10, bool)).keys
    assert kept.tolist() == rows[-1].keys.tolist()


def test_a_sample_settles_the_common_keys_and_loses_none_of_their_counts(monkeypatch):
    monkeypatch.setattr("synprofile.features.counts._BLOCK_VALUES", 50)
    chance = np.random.default_rng(0)
    rows = [
        Counts.of([chance.integers(0, 8, 9, np.uint64), np.array([100 + n], np.uint64)]) for n in range(200)
    ]
    collector = CountCollector(min_share=0.2)
    for number, row in enumerate(rows):
        collector.add(row)
        if number == 49:
            collector.settle([np.ones(50, bool)])
    counts = collector.finish()
    assert counts.keys.tolist() == list(range(8))
    assert np.array_equal(counts.csr().toarray(), collected(rows).csr(counts.keys).toarray())
    odd = np.arange(200) % 3 == 1
    assert np.array_equal(counts.select(odd).csr().toarray(), counts.csr().toarray()[odd])


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("es", "Hoy estoy muy cansada", ["a"]),
        ("es", "Hoy estoy muy cansado", ["o"]),
        ("es", "Ella está muy cansada", []),
        ("it", "Ieri sono andata al mare", ["a"]),
    ],
)
def test_agreement_finds_the_writers_own_endings(lang, text, expected):
    found = [
        ngram for listing in Agreement(neutral=True).listing(parsed([text], lang)) for ngram in listing.ngrams
    ]
    assert [ngram[-2] for ngram in found] == expected
    assert len(Agreement().count(parsed([text], lang)).keys) == 1


def test_min_count_counts_people():
    family = Words(tokens="plain", sizes=(1, 1), min_count=2)
    rows = [family.count(Passage([text], "en")) for text in ("mine ours", "mine", "ours")]
    assert FittedFamily.fit(family, collected(rows)).width == 2
    kept = FittedFamily.fit(family, collected(rows), persons=np.array([0, 0, 1])).keys
    assert kept.tolist() == rows[2].keys.tolist()


@pytest.mark.parametrize("density", [0, 0.002, 0.03, 0.6])
@pytest.mark.parametrize(("count", "first"), [(1, 1), (70, 1), (70, 70), (1100, 600)])
def test_gram_is_the_product(density, count, first):
    rows = random_array((count, 900), density=density, rng=count, dtype=np.float32).tocsr()
    expected = (rows @ rows.T).toarray()
    assert np.allclose(gram(rows), expected, rtol=1e-4)
    products = np.ones((count, first), np.float32)
    add_gram(products, rows)
    assert np.allclose(products, 1 + expected[:, :first], rtol=1e-4)


def test_frequencies_are_the_same_in_parts(monkeypatch):
    monkeypatch.setattr("synprofile.features.vocabulary._KEYS_AT_ONCE", 7)
    chance = np.random.default_rng(0)
    pool = np.append(chance.integers(0, 2**64, 40, np.uint64), np.array([0, 2**64 - 1], np.uint64))
    drawn = [chance.choice(pool, 30) for _ in range(6)]
    rows = [Counts.of([keys]) for keys in drawn]
    expected = sorted(key for key, count in Counter(np.concatenate(drawn).tolist()).items() if count >= 5)
    assert common_keys([row.keys for row in rows], [row.counts for row in rows], 5).tolist() == expected


def test_statistics():
    passage = parsed(["@username love❤️ it :) #fun http://url", "Sooo GOOD 👨‍👩‍👧 🇳🇱 !!!"])
    values = dict(zip(Statistics().names(), Statistics().measure(passage) ** 2, strict=True))
    per_tweet = {"emoji": 1.5, "hashtags": 0.5, "mentions": 0.5, "links": 0.5, "emoticons": 0.5, "words": 2}
    assert {kind: values[f"{kind} per tweet"] for kind in per_tweet} == pytest.approx(per_tweet)
    assert values["share of retweets"] == pytest.approx(0.25)


def test_translations_share_concepts():
    english, italian = Concepts().count(parsed(["husband"])), Concepts().count(parsed(["Marito"], "it"))
    assert len(english.keys) == 3
    assert english.keys.tolist() == italian.keys.tolist()
    assert not np.isin(Concepts().count(parsed(["engine"])).keys, english.keys).any()


@pytest.mark.parametrize("top", [2**64, 500])
def test_many_keys_are_located_as_few_are(top):
    chance = np.random.default_rng(0)
    pool = np.append(chance.integers(0, top, 600, np.uint64), np.array([0, 2**64 - 1], np.uint64))
    vocabulary, keys = np.unique(pool[:300]), chance.choice(pool, 20_000)
    found, places = locate(vocabulary, keys)
    assert np.array_equal(found, np.isin(keys, vocabulary))
    assert np.array_equal(vocabulary[places], keys[found])
