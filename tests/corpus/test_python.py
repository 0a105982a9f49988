"""What a user may pass from Python, and the columns that are kept."""

import pandas as pd
import pytest

from synprofile.corpus.author import Author
from synprofile.corpus.options import ReadOptions
from synprofile.corpus.python import authors_of
from synprofile.errors import Failure, SynprofileError

POSTS = pd.DataFrame(
    {
        "user": ["ann", "bob", "ann", "ann"],
        "text": ["a", "b", "RT @x: y", "c"],
        "party": ["red", None, "", "Red"],
    }
)


def read(source, **options):
    return list(authors_of(source, ReadOptions(**options))[0])


def test_frames_series_and_dicts_give_the_same_authors():
    by_user = POSTS.set_index("user")
    lists = POSTS.groupby("user").text.agg(list)
    for source in (POSTS, by_user, by_user.text, by_user.text.rename_axis(None), lists, lists.to_dict()):
        assert {author.id: author.posts for author in read(source)} == {"ann": ["a", "c"], "bob": ["b"]}


def test_kept_cells_are_aligned_with_the_posts(write):
    table, lines = POSTS.to_csv(index=False), POSTS.to_json(orient="records", lines=True)
    for source in (POSTS, write("a.csv", table), write("a.jsonl", lines)):
        ann, bob = read(source, keep=("party",))
        assert (ann.columns, bob.columns) == ({"party": ["red", "Red"]}, {"party": [""]})
        assert (ann.own_columns(), bob.own_columns()) == ({"party": "red"}, {})
    with pytest.raises(SynprofileError, match="no column 'age'; its columns are user, text, party"):
        read(POSTS, keep=("age",))


def test_a_column_that_varies_is_not_the_authors_own():
    with pytest.raises(SynprofileError, match="column text varies within the author ann"):
        read(POSTS, keep=("text",))[0].own_columns()


def test_a_stream_of_authors_is_not_read_ahead():
    stream = iter([Failure("a", "bad"), Author("b", []), Author("c", [])])
    authors, total = authors_of(stream)
    assert (total, next(iter(authors)).cause, next(stream).id) == (None, "bad", "b")


def test_an_empty_name_is_not_this_folder():
    with pytest.raises(SynprofileError, match="empty name"):
        read("")
