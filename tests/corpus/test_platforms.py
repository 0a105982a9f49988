"""Each platform's and tool's shapes, and the containers that they come in."""

import bz2
import gzip
import io
import json
import lzma
import sys
import zipfile

import openpyxl
import pandas as pd
import pytest

from synprofile.corpus.python import authors_of
from synprofile.corpus.tally import Tally
from synprofile.errors import SynprofileError
from synprofile.text.normalise import LINK, MENTION, mask

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

X_AND_Y = {"ann": ["x"], "bob": ["y"]}
TABLE = "user,text\nann,x\nbob,y\n"
FRAME = pd.read_csv(io.StringIO(TABLE))
LINES = FRAME.to_json(orient="records", lines=True)


def lines(*records):
    return "\n".join(map(json.dumps, records))


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def skeet(name, text):
    quoted = {"record": {"value": {"text": "no"}}}
    author = {"did": f"did:plc:{name}", "handle": name}
    return {
        "uri": f"at://did:plc:{name}/p/{text}",
        "author": author,
        "record": {"text": text},
        "embed": quoted,
    }


def event(name, operation, collection, **record):
    commit = {"operation": operation, "collection": f"app.bsky.{collection}", "rkey": "1", "record": record}
    return {"did": name, "commit": commit}


def reddit(name, **fields):
    return {"author": name, "subreddit": "a", "name": "t1_a", **fields}


def telegram(id, name, text):
    return {"id": 1, "type": "message", "from": name, "from_id": id, "text": text}


FEED = [
    {"post": skeet("ann", "x"), "reason": None, "reply": {"parent": skeet("cat", "no")}},
    {"post": skeet("cat", "no"), "reason": {"py_type": "a#reasonRepost", "by": {"did": "did:plc:ann"}}},
    {"post": skeet("bob", "y"), "reason": {"$type": "app.bsky.feed.defs#reasonPin"}},
]
IOS_CHAT = (
    "[03/02/24, 9:10:11\u202fPM] Group: \u200eMessages are encrypted\r\n"
    "[03/02/24, 9:10:12\u202fPM] ~\u202fann: x \u200e<This message was edited>\r\n"
    "\u200e[03/02/24, 9:11:11\u202fPM] bob: \u200eimage omitted\r\n"
    "[03/02/24, 9:12:11\u202fPM] bob: y\r\n"
)
ANDROID_CHAT = (
    "03.02.24, 09:10 - ann hat den Betreff zu „Plan: no“ geändert\n"
    "03.02.24, 09:11 - ann: IMG-1.jpg (Datei angehängt)\nx\n"
    "3/2/24,\xa09:12 p. m. - bob: y\n3/2/24, 9:13 p. m. - bob: Se eliminó este mensaje\n"
)
SHAPES = {
    "gz": {"a.csv.gz": gzip.compress(TABLE.encode())},
    "bz2": {"a.jsonl.bz2": bz2.compress(LINES.encode())},
    "xz": {"a.tsv.xz": lzma.compress(TABLE.replace(",", "\t").encode())},
    "zst": {"RC_2015-01.zst": zstd.compress(LINES.encode())},
    "zip": {"a.zip": zipped({"in/a.csv": "user,text\nann,x", "b.json": '{"user": "bob", "text": "y"}'})},
    "parquet": {"a.parquet": FRAME.to_parquet()},
    "nested parquet": {"a.parquet": pd.DataFrame([skeet("ann", "x"), skeet("bob", "y")]).to_parquet()},
    "table as txt": {"a.txt": TABLE},
    "lines as txt": {"a.txt": LINES},
    "appended in another order": {"a.csv": "user,text\nann,x\n\ufefftext,user\ny,bob"},
    **{f"pandas {o}": {"a.json": FRAME.to_json(orient=o)} for o in ("columns", "split", "index", "table")},
    "by key": {"a.json": {"ann": ["x"], "bob": [{"text": "y"}]}},
    "by user": {"a.json": {"users": [{"name": "ann", "posts": ["x"]}, {"name": "bob", "posts": ["y"]}]}},
    "envelope": {"a.json": {"message": "ok", "data": FRAME.to_dict("records")}},
    "bluesky sdk": {"a.json": {"feed": FEED}},
    "bluesky flattened": {"a.csv": pd.json_normalize(FEED).to_csv()},
    "bluesky thread": {
        "a.json": {"thread": {"post": skeet("ann", "x"), "replies": [{"post": skeet("bob", "y")}]}}
    },
    "listRecords": {
        "a.json": {"records": [{"uri": f"at://{n}/p/1", "value": {"text": t}} for n, t in FRAME.values]}
    },
    "jetstream": {
        "a.jsonl": lines(
            event("ann", "create", "feed.post", text="no"),
            event("ann", "update", "feed.post", text="x"),
            event("cat", "create", "graph.follow"),
            event("did:b", "create", "feed.like"),
            event("did:b", "create", "feed.post", text="y"),
            {"did": "did:b", "identity": {"handle": "bob"}},
        )
    },
    "reddit": {
        "a.jsonl": lines(
            reddit("ann", title="x", selftext="[removed]"),
            reddit("bob", body=">no\n\ny"),
            reddit("bob", body="&gt;no"),
            reddit("AutoModerator", body="no"),
        )
    },
    "reddit listing": {
        "a.json": {
            "data": {
                "children": [{"data": reddit("ann", body="x", replies={"data": reddit("bob", body="y")})}]
            }
        }
    },
    "convokit": {
        "utterances.jsonl": lines(
            *({"speaker": n, "conversation_id": 1, "text": f">no\n{t}"} for n, t in FRAME.values)
        ),
        "speakers.json": {"ann": {}},
    },
    "telegram account": {
        "result.json": {
            "about": "",
            "chats": {
                "list": [
                    {
                        "name": "no",
                        "type": "group",
                        "messages": [{"type": "service"}, telegram("u1", "ann", "x")],
                    },
                    {"messages": [telegram("u2", "bob", [{"type": "blockquote", "text": "no"}, "y"])]},
                ]
            },
        }
    },
    "whatsapp ios": {"a.zip": zipped({"_chat.txt": IOS_CHAT, "a.jpg": ""})},
    "whatsapp android": {"a.txt": ANDROID_CHAT},
    "4cat": {
        "a.csv": "body,author,author_fullname,author_id,is_retweet\n"
        "x,ann,A,1,no\nno,ann,A,1,yes\ny,bob,A,2,no"
    },
    "minet": {
        "a.csv": "user_screen_name,text,retweeted_id,quoted_id\n"
        "ann,x « cat: no — https://example.com/1 »,,1\nann,no,1,\nbob,y,,"
    },
    "tiktok": {
        "a.ndjson": lines(*({"data": {"desc": t, "author": {"uniqueId": n}}} for n, t in FRAME.values))
    },
    "x api": {
        "a.json": [
            {"id": "1", "author_id": "ann", "text": "no", "edit_history_tweet_ids": ["1", "2"]},
            {"id": "2", "author_id": "ann", "text": "x", "edit_history_tweet_ids": ["1", "2"]},
            {"id": "3", "author_id": "bob", "text": "…", "note_post": {"text": "y"}},
            {"id": "4", "author_id": "bob", "text": "no", "referenced_posts": [{"type": "reposted"}]},
        ]
    },
    "x archives": {
        "1/data/csv/2012_01.csv": "tweet_id,text\n1,x",
        "1/data/js/tweets/2012_01.js": 'Grailbird.data.tweets_2012_01 = [{"text": "x"}]',
        "1/data/js/user_details.js": 'var user_details = {"screen_name": "ann", "id": "4"}',
        "2/data/account.js": [{"account": {"username": "bob", "accountId": "5"}}],
        "2/data/tweets.js": [],
        "2/data/community-tweet.js": [{"tweet": {"full_text": "y", "user_id": "5"}}],
    },
    "numbered actors": {
        f"{name}/{file}": content
        for number, (name, text) in enumerate(FRAME.values)
        for file, content in {
            "actor.json": {"preferredUsername": name},
            "outbox.json": {
                "orderedItems": [
                    {"actor": f"https://a.example/ap/users/{number}", "object": {"content": text}}
                ]
            },
        }.items()
    },
}


@pytest.mark.parametrize("shape", SHAPES)
def test_shape(shape, read_files):
    assert read_files(SHAPES[shape]) == X_AND_Y


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", [{"who": "ann", "posts": ["x"]}, {"who": "bob", "posts": ["y"]}], "--author-column who"),
        ("a.json", [["ann", "x"], ["bob", "y"]], "without keys"),
        ("a.jsonl", lines(["ann", "x"], ["bob", "y"]), "without keys"),
        ("a.txt", "ann\tx\nbob\ty", "--text-column and its writer with --author-column"),
        ("a.csv", "user,text,n\nann,x,1\nuser,text,likes\nbob,y,2", "line 3 is the header of another table"),
        ("a.csv.gz", gzip.compress(TABLE.encode())[:-9], "cut short"),
        ("a.csv.zst", zstd.compress(TABLE.encode())[:-3], "cut short"),
        ("a.parquet", "text", "not a readable Parquet"),
        ("a.zip", zipped({"b.csv": "words\nx"}), "a.zip/b.csv: no text column"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(name, content, cause, read_files):
    with pytest.raises(SynprofileError, match=cause):
        read_files({name: content})


@pytest.mark.parametrize(
    "table", ["ann\tx!\nbob\ty!", "wer;was\nann;x!\nbob;y!", "user,text\nann,x!\nbob,y!"]
)
def test_columns_by_number(table, read_files):
    assert read_files({"a.txt": table}, text_column="2", author_column="1") == {"ann": ["x!"], "bob": ["y!"]}


def test_tweets_with_commas_or_times_are_no_table_or_chat(read_files):
    posts = ["call, text, or write", "well, name, please", "03/02/2024, 09:10 - what a day"]
    assert list(read_files({"a.txt": "\n".join(posts)}).values()) == [posts]


@pytest.mark.parametrize(
    ("content", "expected"),
    [(TABLE, X_AND_Y), (LINES, X_AND_Y), (IOS_CHAT, X_AND_Y), ("x\ny", {"stdin": ["x", "y"]})]
    + [('<author id="ann"><document>x</document></author>', {"ann": ["x"]})],
)
def test_standard_input(content, expected, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    authors = list(authors_of("-")[0])
    assert {author.id: author.posts for author in authors} == expected
    assert {author.source for author in authors} == {"stdin"}


def test_sheets_are_gathered_and_none_is_dropped_unsaid(read_files, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the study"])
    for rows in ([("user", "text"), ("ann", "x")], [("Text", "User"), ("y", "ann")]):
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read_files({}, tally := Tally()) == {"ann": ["x", "y"]}
    assert "sheets without a text column (Sheet): 1" in tally.summary()


def test_blueskys_handles_and_links_are_masked(read_files):
    link = {"index": {"byteStart": 3, "byteEnd": 9}, "features": [{"uri": "https://abc.de"}]}
    post = skeet("ann", "é abc.de @bob.my-site.de news.de/a...")
    post["record"]["facets"] = [link]
    assert mask(read_files({"a.json": post})["ann"][0]) == f"é {LINK} {MENTION} {LINK}"


def test_mastodons_servers_quotations_and_emoji(read_files):
    def status(server, content):
        account = {"id": "1", "acct": "alex", "url": f"https://{server}/@alex"}
        return [{"visibility": "public", "account": account, "content": content}]

    quote = "<blockquote>no<blockquote>no</blockquote>no</blockquote>"
    found = read_files(
        {
            "a.json": status("a.example", f"{quote}one{quote}two"),
            "b.json": status("b.example", ":blobcat: 10:30:00"),
        }
    )
    assert found == {"alex@a.example": ["one\ntwo"], "alex@b.example": ["🔣 10:30:00"]}
