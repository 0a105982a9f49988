import numpy as np
import pytest

from synprofile.features.agreement import Agreement
from synprofile.features.concepts import Concepts
from synprofile.features.surface import Characters, Words
from synprofile.features.syntactic import Syntactic
from synprofile.learning.recipe import Recipe
from synprofile.profiling.posts import Posts
from synprofile.profiling.quoting import Tokens
from synprofile.profiling.reading import Reader

POSTS = [
    "İİİ 😀 vamos al cine del barrio con @username",
    "Hoy llueve mucho. Por eso estoy cansada, muy cansada",
]


@pytest.mark.parametrize(
    ("family", "spelt", "words"),
    [
        (Words(lowercase=True), "barrio con", {"barrio", "con"}),
        (Words(tokens="marks", lowercase=True), "hoy llueve", {"Hoy", "llueve"}),
        (Characters(lowercase=True, pad=True), "rio ", {"barrio"}),
        (Characters(emoji=False, pad=True), " vam", {"vamos"}),
        (Syntactic(sizes=(2, 2), types=("word",)), "cansada[estoy]", {"estoy", "cansada"}),
        (Agreement(neutral=True), "“I am” with a word that ends in “a”", {"estoy", "cansada"}),
        (Concepts(), "", None),
    ],
)
def test_a_features_weight_goes_to_its_own_words(family, spelt, words):
    (text,) = Reader(Recipe(features={"f": family}, parsed_words=3), "bundled").texts([Posts(POSTS, "es")])
    passage, tokens = text.view(family), Tokens([text])
    counts = family.count(passage)
    keys = [
        k
        for found in family.listing(passage)
        for k, n in zip(found.keys, found.ngrams, strict=True)
        if n == spelt
    ]
    totals = np.zeros((2, len(tokens.pieces)))
    tokens.share(0, family, counts, np.array([np.isin(counts.keys, keys), np.ones(len(counts.keys))]), totals)
    assert totals[1].sum() == pytest.approx(len(counts.keys))
    if words:
        assert {tokens.pieces[place].strip() for place in np.flatnonzero(totals[0])} == words
