"""The files in cases/, which are in the shapes that people's tools write."""

import csv
from pathlib import Path

import pytest

from synprofile.corpus.sources import ReadOptions, read_authors
from synprofile.corpus.tally import Tally
from synprofile.errors import SynprofileError

CASES = Path(__file__).parent / "cases"
EXPECTED = list(csv.DictReader((CASES / "expected.tsv").read_text("utf-8").splitlines(), delimiter="\t"))
ASKED = {
    "sentiment140.csv": ("--text-column.*--author-column", ReadOptions("6", "5")),
    "sheet-a-person.xlsx": ("ann, bob.*--author-column sheet", ReadOptions(author_column="sheet")),
    "rounded-ids.csv": ("rounded", None),
}


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["case"])
def test_case(case):
    path, options = CASES / case["case"], ReadOptions()
    if case["case"] in ASKED:
        question, options = ASKED[case["case"]]
        with pytest.raises(SynprofileError, match=question):
            list(read_authors([path]))
        assert case["may_ask"] == "yes"
    authors = list(read_authors([path], options)) if options else []
    assert ",".join(str(len(author.posts)) for author in authors) == case["posts"]
    assert not case["absent"] or all(case["absent"] not in post for one in authors for post in one.posts)


@pytest.mark.parametrize(
    ("case", "names", "said"),
    [
        ("minet-bluesky.csv", "wren.example osk.example", "by column user_did; left out reposts: 1"),
        ("rtweet-renamed.csv", "wren_new osk", "shown by the latest: 1"),
        ("academictwitter", "wren osk", "reposts: 1, posts that are only referred to: 1"),
        ("truncated.jsonl", "wren", "cut short (truncated), used as they are: 3"),
        ("pushshift.ndjson", "wren osk", "platform notices: 1, posts of deleted or unnamed accounts: 3"),
        ("whatsapp.txt", "Wren Osk", "by the speakers' names; left out platform notices: 2"),
        ("header-repeated.csv", "wren osk", "left out repeated headers: 1"),
        ("archive-edited", "wren", "old versions of edited posts: 1"),
        ("zeeschuimer.ndjson", "wren osk", "left out reposts: 1"),
    ],
)
def test_names_and_summary(case, names, said):
    tally = Tally()
    assert [author.id for author in read_authors([CASES / case], tally=tally)] == names.split()
    assert said in tally.summary()
