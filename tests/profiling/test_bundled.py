import zipfile

import numpy as np
import pytest

import synprofile
from synprofile.corpus.labels.values import TRAITS
from synprofile.corpus.sources import read_authors
from synprofile.features.family import Ngrams
from synprofile.parsing import BUNDLED_LANGUAGES, load_parser
from synprofile.profiling.model import bundled_model

pytestmark = pytest.mark.parametrize("lang", BUNDLED_LANGUAGES)


def test_holds_no_author_and_no_rare_ngram(root, lang):
    path, model = root / f"data/models/{lang}.model", bundled_model(lang)
    assert path.stat().st_size <= 15e6
    assert not model.indexes
    assert model.person_keys is None
    learnt = model.languages[lang]
    assert all(m.rbf is None for predictor in learnt.predictors.values() for m in predictor.svms)
    for block in (block for blocks in learnt.families for block in blocks.values()):
        if isinstance(block.family, Ngrams):
            assert block.family.min_count >= 10
            assert np.all(block.statistics >= 10)
    with zipfile.ZipFile(path) as archive:
        assert b"t.co" not in archive.read("model.json")


def test_was_trained_on_todays_parser(lang):
    assert bundled_model(lang).parser_names == {lang: load_parser("bundled", lang).name}


def test_todays_tweets_do_not_throw_it(root, lang):
    (author,) = read_authors([root / f"data/sample/sample-{lang}-1.xml"])
    modern = [f"{post} https://t.co/x{n} 🙂" if n % 4 == 0 else post for n, post in enumerate(author.posts)]
    retweets = ["RT @someone: words"] * 10
    plain, today = synprofile.profile({"a": author.posts, "b": modern + retweets}).itertuples()
    assert plain.gender == today.gender
    assert plain.gender_probability == pytest.approx(today.gender_probability, abs=0.15)


def test_gender_has_evidence_on_tweets_and_traits_have_none(lang):
    predictors = bundled_model(lang).languages[lang].predictors
    assert predictors["gender"].genres["tweets"].evidence
    assert any(check.unseen for check in predictors["gender"].checks)
    assert not any(
        predictors[t].genres["tweets"].evidence for t in TRAITS if "tweets" in predictors[t].genres
    )
