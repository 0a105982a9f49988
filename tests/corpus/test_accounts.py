"""Who wrote it: no two people become one, and no one becomes two."""

import csv
import io
import random

import pandas as pd
import pytest

from synprofile.corpus import spool
from synprofile.corpus.options import ReadOptions
from synprofile.corpus.python import authors_of
from synprofile.corpus.sources import read_authors
from synprofile.corpus.tally import Tally
from synprofile.errors import SynprofileError

X_AND_Y = {"ann": ["x"], "bob": ["y"]}


def forms(table, write):
    """The table as a file, as JSON Lines and as a DataFrame."""
    frame = pd.read_csv(io.StringIO(table), dtype=str, keep_default_na=False)
    return write("a.csv", table), write("a.jsonl", frame.to_json(orient="records", lines=True)), frame


def read(source, **options):
    return {author.id: author.posts for author in authors_of(source, ReadOptions(**options))[0]}


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (
            "user_id,username,text\n1,Alex,x\n2,Alex,y\n,Alex,z",
            {"Alex (1)": ["x"], "Alex (2)": ["y"], "Alex": ["z"]},
        ),
        ("user_id,name,text\n1,Alex,x\n,Alex,y", {"Alex (1)": ["x"], "Alex": ["y"]}),
        ("user_id,username,text\n1,ann,x\nNA,@Ann,y\n1.0,,z", {"ann": ["x", "y", "z"]}),
        ("did,handle,text\ndid:a,handle.invalid,x\ndid:b,handle.invalid,y", {"did:a": ["x"], "did:b": ["y"]}),
        ("uri,author,text\nat://did:a/p/1,handle.invalid,x\nat://did:a/p/2,ann,y", {"ann": ["x", "y"]}),
        ("author,text\n[deleted],x\nNA,y\nanonymous,z\nNan,a", {"Nan": ["a"]}),
        ("user_id,handle,date,text\n1,new,2021-01-01,x\n1,old,2017-01-01,y", {"new": ["x", "y"]}),
        ("user_id,screenName,text\n1.2E+18,ann,x\n1.2E+18,bob,y", X_AND_Y),
        ("user_id,Screen Name,text\n0,ann,x\n0,bob,y", X_AND_Y),
        ("participant,name,text\nann,Alex,x\nbob,Alex,y", X_AND_Y),
        ("user,text\nb'ann',x\nhttps://x.com/bob,y", X_AND_Y),
        (
            """user,text\n"{'id': 1, 'screen_name': 'ann', 'n': 1}",x\n"{'id': 1, 'screen_name': 'ann'}",y""",
            {"ann": ["x", "y"]},
        ),
    ],
)
def test_one_rule_serves_tables_json_and_data_frames(table, expected, write):
    for source in forms(table, write):
        assert read(source) == expected


@pytest.mark.parametrize(
    ("table", "question", "answer"),
    [
        ("nick,text\nann,x\nbob,y", r"nick \(ann, bob.*--author-column nick$", "nick"),
        ("wer,topic,likes,text\nann,a,1,x\nbob,b,2,y", r"may be wer \(ann, bob, …\);", "wer"),
        ("url,text\nhttps://x.com/ann/status/1,x\nhttps://x.com/bob/status/2,y", "url", "url"),
        ("name,member,text\nAlex,ann,x\nAlex,bob,y", "--author-column member$", "member"),
        ("id,text\nann,x\nbob,y", r"id \(ann, bob", "1"),
    ],
)
def test_a_column_that_might_name_the_author_is_asked_about(table, question, answer, write):
    path, *others = forms(table, write)
    for source in (path, *others):
        with pytest.raises(SynprofileError, match=question):
            read(source)
    assert read(path, author_column=answer) == X_AND_Y


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("user_id,text\n1234567890123450000,x", "rounded"),
        ("user_id,name,text\n1.2e+18,Alex,x", "rounded"),
        ("user_id,author,text\n" + "".join(f"1,u{n},x\n" for n in range(9)), "name different authors"),
        ("text,gender\nx,F\ny,M", "gender varies.*--author-column row if"),
        ("author,text\n[deleted],x", "no author has a post"),
        ("author,text", "no author has a post|no posts|empty"),
    ],
)
def test_tables_whose_people_cannot_be_told_apart_are_refused(table, cause, write):
    for source in forms(table, write):
        with pytest.raises(SynprofileError, match=cause):
            read(source)


def test_what_describes_posts_is_not_taken_for_an_author(write):
    table = (
        "id,date,lang,likes,topic,in_reply_to_user_id,text\n1,2020-01-01,en,3,a,7,x\n2,2020-01-02,es,4,b,8,y"
    )
    for source in forms(table, write):
        assert list(read(source).values()) == [["x", "y"]]


def test_a_user_may_say_that_each_row_or_the_whole_file_is_one_writer(write):
    for source in forms("text,gender\nx,F\ny,M", write):
        assert read(source, author_column="row") == {"1": ["x"], "2": ["y"]}
        assert list(read(source, author_column="none").values()) == [["x", "y"]]


def test_an_account_is_gathered_across_files_and_formats(write, tmp_path):
    write("a.csv", "user_id,screen_name,created_at,text\nx1,new,2021-01-01 10:00,x")
    write(
        "b.json",
        '{"user": {"id": 1, "screen_name": "old"}, "created_at": "1 May 2017 10:00", "text": "y"}',
    )
    write("c.tsv", "username\ttext\nOLD\tz")
    [author] = read_authors([tmp_path, tmp_path / "c.tsv"])
    assert (author.id, author.posts, author.aliases[:2]) == ("new", ["x", "y", "z"], ("1", "old"))


def test_files_that_name_no_author_are_joined_only_as_months_of_one_name(read_files):
    names = ["ann_2020-01", "ann_2020-02", "1/tweets", "2/tweets", "2020/cat", "2021/cat"]
    found = read_files({f"{name}.csv": f"text\n{place}" for place, name in enumerate(names)})
    assert "duplicate author id 'cat'" in found.pop("!")
    assert found == {"ann": ["0", "1"], "1/tweets": ["2"], "2/tweets": ["3"], "cat": ["4"]}


def test_nothing_of_a_refused_file_is_used(read_files):
    bad = "user,text\n" + "ann,no\nbob,no\n" * 2000 + "ann,one, two"
    found = read_files({"a.csv": "user,text\nann,x", "b.csv": bad, "c.csv": "user,text\nann,y"})
    assert "line 4002" in found.pop("!")
    assert found == {"ann": ["x", "y"]}


def test_a_folder_that_is_read_as_one_author_says_so(read_files):
    read_files({"a.txt": "x", "b.txt": "y", "c.pdf": "z"}, tally := Tally())
    assert "told apart by folder" in tally.summary()
    assert "files of another kind (.pdf): 1" in tally.summary()


@pytest.mark.parametrize("seed", range(5))
def test_each_row_goes_to_its_account_or_is_counted_also_through_the_disk(seed, read_files, monkeypatch):
    monkeypatch.setattr(spool, "MAX_HELD", 500)
    chance = random.Random(seed)
    rows = [(n, chance.randrange(1, 20), chance.choice([f"post {n}", "RT @a: b", ""])) for n in range(300)]
    given = rows + chance.sample(rows, 30)
    files = {}
    for part in range(3):
        text = io.StringIO()
        csv.writer(text).writerows([("id", "user_id", "text"), *given[part::3]])
        files[f"{part}.csv"] = text.getvalue()
    found = read_files(files, tally := Tally())
    assert {(id, post) for id in found for post in found[id]} == {
        (str(u), t) for _, u, t in rows if "post" in t
    }
    assert tally.posts + tally.left_out.total() == len(given)
    assert tally.left_out["duplicates"] == 30


def test_series_whose_index_is_no_author():
    assert read(pd.Series(["x", "y"], index=[4, 9])) == {"author": ["x", "y"]}
    assert read(pd.Series(["x", "y"], index=pd.Index([4, 9], name="uid"))) == {"4": ["x"], "9": ["y"]}
    with pytest.raises(SynprofileError, match="index repeat"):
        read(pd.concat([pd.Series(["x", "y"])] * 2))
