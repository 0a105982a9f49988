import gzip
import json
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from synprofile.corpus import files, posts
from synprofile.corpus.sources import ReadOptions, count_authors, read_authors
from synprofile.errors import Failure, SynprofileError

PAN = "<author><document>hello</document></author>"


def read(*paths, **options):
    results = read_authors(paths, ReadOptions(**options))
    return dict((r.source, r.cause) if isinstance(r, Failure) else (r.id, r.posts) for r in results)


def test_the_sample(root):
    authors = list(read_authors([root / "data" / "sample"]))
    assert [author.lang for author in authors] == ["en", "en", "es", "es", "it", "it", "nl", "nl"]
    assert {(len(author.posts), author.reposts) for author in authors} == {(24, 1)}
    assert count_authors([root / "data" / "sample"]) == 8


def test_a_text_file_has_a_tweet_a_line(write):
    path = write("ann.txt", "\ufeffone\r\n\r\n  two \rRT @bob: no\nthree\u2028still three")
    assert read(path) == {"ann": ["one", "two", "three\u2028still three"]}


def test_a_folder_of_text_files_is_one_author_and_a_folder_of_those_is_many(write, tmp_path):
    write("ann/1.txt", "one\nand its second line")
    write("ann/2.txt", "RT @bob: his\nsecond line")
    write("bob/all.txt", "a\nb")
    write("cat/2020.txt", "tweet\n" * 100)
    write("cat/2021.txt", "tweet\n" * 100)
    write("dan/a.txt", "mine\nRT @bob: his")
    write("dan/b.txt", "mine too")
    expected = {
        "ann": ["one\nand its second line"],
        "bob": ["a", "b"],
        "cat": ["tweet"] * 200,
        "dan": ["mine", "mine too"],
    }
    assert read(tmp_path) == expected
    assert read(tmp_path / "ann") == {"ann": expected["ann"]}
    assert count_authors([tmp_path]) == 4


def test_hidden_and_system_files_truth_and_readmes_are_no_authors(write, tmp_path):
    for name in [
        "._a.xml",
        ".DS_Store",
        "__MACOSX/a.xml",
        ".git/a.txt",
        "~$a.xlsx",
        "README.txt",
        "Thumbs.db",
    ]:
        write(name, b"\xff junk")
    write("truth.txt", "truthful:::M")
    write("photo.jpg", b"\xff")
    write("truthful.xml", PAN)
    (tmp_path / "loop").symlink_to(tmp_path)
    assert read(tmp_path) == {"truthful": ["hello"]}
    assert read(tmp_path / "truth.txt", tmp_path / "truthful.xml") == {"truthful": ["hello"]}


def test_a_folder_is_read_an_author_at_a_time(write, tmp_path):
    write("a.xml", PAN)
    later = write("b.xml", PAN)
    results = read_authors([tmp_path])
    assert next(results).id == "a"
    later.write_text(PAN.replace("hello", "changed"))
    assert next(results).posts == ["changed"]


def test_bad_files_are_named_and_the_rest_go_on(write, tmp_path):
    bad = write("a.xml", "<author><document>cut")
    write("b.xml", PAN)
    write("c.xml", "<author/>")
    twin = write("d.xml", '<author id="B"/>')
    results = read(tmp_path)
    assert (results["b"], results["c"]) == (["hello"], [])
    assert "malformed XML" in results[str(bad)]
    assert "duplicate" in results[str(twin)] and "b.xml" in results[str(twin)]


def test_a_missing_path_is_refused_before_anything_is_read(write, tmp_path):
    with pytest.raises(SynprofileError, match="gone.xml: no such file"):
        read_authors([write("a.xml", PAN), tmp_path / "gone.xml"])


def test_an_empty_folder(tmp_path):
    with pytest.raises(SynprofileError, match="holds no file of posts"):
        read(tmp_path)


BOMB = '<!DOCTYPE a [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">]><author><document>&b;</document></author>'


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "hello there".encode("utf-16"), "UTF-16"),
        ("a.txt", "hello there".encode("utf-16-le"), "UTF-16"),
        ("a.csv", "text\ncafé".encode("cp1252"), "save it as UTF-8"),
        ("a.xml", BOMB, "entities"),
        ("a.xml", "<html/>", "not PAN XML"),
        ("a.xml", "", "empty"),
        ("a.json", "", "empty"),
        ("a.csv", "\n", "empty"),
        ("a.json", '[\n{"text": "a"},\n{"text": "b"}\n', "malformed JSON"),
        ("a.json", "[" * 100_000, "malformed JSON"),
        ("a.json", '{"words": "a"}', "--text-column"),
        ("a.pdf", "%PDF", "unknown kind"),
        ("a.zip", "text", "not a readable zip"),
        ("a.xlsx", "text", "not a readable zip"),
        ("like.js", 'window.YTD.like.part0 = [{"like": {"fullText": "x"}}]', "not read"),
        ("deleted-tweets.js", 'window.YTD.x.part0 = [{"tweet": {"full_text": "x"}}]', "not read"),
        ("a.conllu", "1 word", "line 1 is not CoNLL-U"),
        ("a.csv", "words,when\na,b", "words, when.*--text-column"),
        ("a.csv", "words,type\na,tweet\nb,tweet", "words, type.*--text-column"),
        ("a.csv", "text,tweet\na,b", "text or tweet.*--text-column"),
        ("a.csv", "author,user,text\na,x,1\na,y,2", "--author-column"),
        ("a.csv", "id,text\na,1\na,2\nb,3\nb,4", "--author-column id"),
        ("a.csv", "user_id,text\n1.23457E+17,a", "rounded"),
        ("a.csv", "author,text\nann,one, two", "line 2 has 3 cells"),
        ("a.csv", 'author,text\nann,"open\nbob,swallowed', "line 2 is malformed"),
    ],
)
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(name, content, cause, write):
    with pytest.raises(SynprofileError, match=f"{name}: .*{cause}") as raised:
        read(write(name, content))
    assert "\n" not in str(raised.value)


def test_xml_declares_its_own_encoding(write):
    path = write("a.xml", '<?xml version="1.0" encoding="UTF-16"?>' + PAN, "utf-16")
    assert read(path) == {"a": ["hello"]}


def test_a_second_sheet_of_posts_is_not_dropped_silently(tmp_path):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet()):
        sheet.append(["text"])
        sheet.append(["hello"])
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(SynprofileError, match="a.xlsx: several sheets"):
        read(tmp_path / "a.xlsx")


def test_options_settle_columns_and_keys(write):
    table = write("a.csv", "Who Said,text,tweet\nann,no,one\nbob,no,two")
    lines = write("a.jsonl", '{"who": {"n": "ann"}, "said": "one"}\n{"who": {"n": "bob"}, "said": "two"}')
    expected = {"ann": ["one"], "bob": ["two"]}
    assert read(table, text_column="Tweet", author_column="who said") == expected
    assert read(lines, text_column="said", author_column="who.n") == expected
    assert count_authors([table]) is None
    with pytest.raises(SynprofileError, match="no column 'nobody'"):
        read(table, text_column="tweet", author_column="nobody")


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", 'text\none, two\n"three; four"', ["one, two", "three; four"]),
        ("a.tsv", 'n\ttext\n1\t"Hi" she said\n2\t"open\n3\tlast', ['"Hi" she said', '"open', "last"]),
        ("a.csv", "text,retweet\npopular,12\nshared once,1", ["popular", "shared once"]),
        ("a.csv", "text,retweeted_status_id\nmine,NA\nhis,1.2E+18", ["mine"]),
        ("a.csv", "text,type\nmine,reply\nhis,retweet\nhers,like\nsecret,DM", ["mine"]),
        ("a.csv", "text,full_text\ncu…,cut no more", ["cut no more"]),
        ("a.csv", "sep=;\ntext;likes\na\\nb;1\nTotal;1", ["a\\nb"]),
        ("a.csv", "Text:,my export\nn,text,likes\n1,a,2", ["a"]),
        ("a.csv", ",text,type\n0,one,tweet\n1,two,tweet", ["one", "two"]),
        ("a.csv", "n;text\n1;call, text, or write\n2;two", ["call, text, or write", "two"]),
        ("a.csv", "Tweets\n\nn,text\n1,one", ["one"]),
        ("a.csv", "text\n", []),
        ("a.json", '["one", "two"]', ["one", "two"]),
        ("a.jsonl", '{"text": "mine"}\n{"text": "secret", "dm_conversation_id": "1-2"}', ["mine"]),
        ("a.jsonl", '{"text": "mine", "retweet": "false"}\n{"text": "his", "retweet": "true"}', ["mine"]),
    ],
)
def test_tables_and_json_as_people_make_them(name, content, expected, write):
    assert read(write(name, content)) == {"a": expected}


def test_many_authors_in_a_file_are_split_and_a_cut_line_is_reported(write):
    lines = [json.dumps({"author_id": who, "text": text}) for who, text in ["1a", "2b", "1c"]]
    path = write("a.jsonl", "\n".join([*lines, '{"author_id": "1", "te']))
    results = read(path)
    assert "line 4" in results.pop(str(path))
    assert results == {"1": ["a", "c"], "2": ["b"]}


def test_rows_without_an_author_are_reported_and_given_to_no_one(write):
    path = write("a.csv", "author,text\nann,one\n,whose?")
    results = read(path)
    assert "no author" in results.pop(str(path))
    assert results == {"ann": ["one"]}


def test_long_posts_of_one_thread_go_to_their_own_tweets(write):
    texts = ["The first part of a long thread", "The second part of a long thread"]
    tweets = [{"full_text": text + "…", "created_at": "Mon May 01 10:00:00 +0000 2023"} for text in texts]
    notes = [{"createdAt": "2023-05-01T10:00:00.000Z", "core": {"text": f"{text}, whole"}} for text in texts]
    write("data/note-tweet.js", json.dumps(notes[::-1]))
    path = write("data/tweet.js", f"window.YTD.tweet.part0 = {json.dumps(tweets)};")
    assert read(path) == {"tweet": [f"{text}, whole" for text in texts]}


def test_conllu_keeps_its_text(write):
    rows = [("1-2", "del", "_"), ("1", "de", "_"), ("2", "el", "_"), ("3", "mar", "SpaceAfter=No")]
    rows += [("3.1", "empty", "_"), ("4", ".", "_")]
    sentence = "".join("\t".join([id, form, *"_" * 7, misc]) + "\n" for id, form, misc in rows)
    content = f"# text = As stated\n{sentence}\n{sentence}"
    [author] = read_authors([write("ann.conllu", content)])
    assert (author.id, author.posts, author.conllu) == ("ann", ["As stated", "del mar."], content)


def test_a_zip_of_filler_is_refused_unopened(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("data/tweets.js", " " * 5_000_000 + "[]")
    with pytest.raises(SynprofileError, match="a.zip: unpacks to 5,000,002 bytes"):
        read(tmp_path / "a.zip")


def test_limits(write, monkeypatch):
    [author] = read_authors([write("long.txt", "a" * 100_001 + "\nshort")])
    assert (author.posts, author.left_out) == (["short"], {"posts over 100,000 characters": 1})
    monkeypatch.setattr(posts, "MAX_POSTS", 2)
    assert read(write("a.csv", "user,text\n" + "ann,a\n" * 3 + "bob,b\n" * 2))["bob"] == ["b", "b"]
    with pytest.raises(SynprofileError, match="more than the limit of 2 posts"):
        read(write("a.txt", "a\nb\nc"))
    monkeypatch.setattr(files, "MAX_BYTES", 10)
    with pytest.raises(SynprofileError, match="over the limit of 10"):
        read(write("a.xml", PAN))
    with pytest.raises(SynprofileError, match="a line over the limit of 10"):
        read(write("a.csv.gz", gzip.compress(b"text\n" + b"a" * 11)))


def test_an_author_of_200_000_tweets(write):
    [author] = read_authors([write("a.xml", f"<author>{'<document>hi</document>' * 200_000}</author>")])
    assert len(author.posts) == 200_000


def test_reading_pan_xml_imports_nothing_heavy(root):
    code = (
        "import sys, pathlib, synprofile.corpus.sources as sources;"
        "list(sources.read_authors([pathlib.Path(sys.argv[1])]));"
        "print(sorted({'pandas', 'numpy', 'python_calamine'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, root / "data/sample"], text=True) == "[]\n"
