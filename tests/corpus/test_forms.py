"""The same tweets give the same author in every form, and nobody else's words get in."""

import csv
import json
import tempfile
import zipfile
from collections import Counter
from html import escape
from pathlib import Path

import openpyxl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from synprofile.corpus.author import Author
from synprofile.corpus.posts import clean
from synprofile.corpus.quotations import own_words
from synprofile.corpus.sources import read_authors
from synprofile.corpus.tally import Tally
from synprofile.errors import Failure, SynprofileError

FOREIGN = "somebody else wrote this"
RETWEET = f"RT @other: {FOREIGN}"
TWEETS = [
    "Fish & chips > salad, I <3 them",
    '"Quoted" at the start; then a comma, and a\ttab',
    "two lines\nof text\n\nand a paragraph",
    "¿Qué tal, señor? love❤️ 👩‍👩‍👧 https://example.com/?a=1&notify=2",
    "said twice",
    "said twice",
    "a long post that goes on and on " * 12 + "to its end",
]


def x(text):
    return escape(text, quote=False)


def cut(text):
    return text if len(text) <= 280 else text[:270] + "… https://t.co/abc"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="")
    return path


def write_lines(path, records):
    return write(path, "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records))


def write_rows(path, rows, **dialect):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def zipped(folder):
    with zipfile.ZipFile(folder.with_suffix(".zip"), "w", zipfile.ZIP_DEFLATED) as archive:
        for file in folder.rglob("*.js*"):
            archive.write(file, file.relative_to(folder.parent))
            archive.writestr(f"__MACOSX/{file.relative_to(folder.parent)}", "junk")
    return folder.with_suffix(".zip")


def pan15(folder, tweets):
    documents = "".join(f"<document>{x(text)}\t\t</document>" for text in [*tweets, RETWEET])
    return write(folder / "file.xml", f'<author id="ann" lang="EN">{documents}</author>')


def pan18(folder, tweets):
    documents = "".join(f"<document><![CDATA[{x(text)}]]></document>" for text in [*tweets, RETWEET])
    return write(folder / "ann.xml", f"<author><documents>{documents}</documents></author>")


def pan16(folder, tweets):
    texts = ["<p>" + x(text).replace("\n", "<br>") + "</p>" for text in tweets]
    texts.append(f'RT <a href="/other" class="twitter-atreply"><s>@</s><b>other</b></a>: {FOREIGN}')
    documents = "".join(f"<document><![CDATA[{text}]]></document>" for text in texts)
    return write(folder / "ann.xml", f"<author><documents>{documents}</documents></author>")


def a_tweet_a_file(folder, tweets):
    for number, text in enumerate([*tweets, RETWEET]):
        write(folder / "ann" / f"{number:03}.txt", text.replace("\n", "\r\n") + "\r\n")
    return folder / "ann"


def x_archive(folder, tweets):
    def script(name, records):
        write(folder / "export" / "data" / f"{name}.js", f"window.YTD.some.part0 = {json.dumps(records)}")

    entries = [
        {"full_text": x(cut(text)), "created_at": f"Mon May 01 10:{minute:02}:00 +0000 2023"}
        for minute, text in enumerate([*tweets, RETWEET])
    ]
    notes = [(minute, text) for minute, text in enumerate(tweets) if cut(text) != text] + [(59, FOREIGN)]
    script("tweets", [{"tweet": entry} for entry in entries[:2]])
    script("tweets-part1", entries[2:])
    script(
        "note-tweet",
        [
            {"noteTweet": {"createdAt": f"2023-05-01T10:{m:02}:01.000Z", "core": {"text": t}}}
            for m, t in notes
        ],
    )
    script("account", [{"account": {"username": "ann"}}])
    script("like", [{"like": {"fullText": FOREIGN}}])
    script("deleted-tweets", [{"tweet": {"full_text": FOREIGN}}])
    script("direct-messages", [{"dmConversation": {"messages": [{"messageCreate": {"text": FOREIGN}}]}}])
    write(folder / "export" / "assets" / "notice.txt", FOREIGN)
    return folder / "export"


def x_archive_zip(folder, tweets):
    return zipped(x_archive(folder, tweets))


def v1_tweets(tweets):
    user = {"screen_name": "ann", "id": 7}
    return [
        {
            "id": number,
            "user": user,
            "text": x(text[:9]),
            "extended_tweet": {"full_text": x(text)},
            "quoted_status": {"text": FOREIGN},
        }
        for number, text in enumerate(tweets)
    ] + [{"user": user, "full_text": FOREIGN, "retweeted_status": {"text": FOREIGN}}]


def v1_lines(folder, tweets):
    return write_lines(folder / "stream.jsonl", [{"limit": {"track": 5}}, *v1_tweets(tweets)])


def v1_array(folder, tweets):
    return write(folder / "timeline.json", json.dumps(v1_tweets(tweets), indent=2))


def v2_pages(folder, tweets):
    data = [
        {"id": str(number), "author_id": "7", "text": x(cut(text)), "note_tweet": {"text": x(text)}}
        for number, text in enumerate(tweets)
    ] + [{"author_id": "7", "text": FOREIGN, "referenced_tweets": [{"type": "retweeted", "id": "1"}]}]
    includes = {"tweets": [{"author_id": "8", "text": FOREIGN}], "users": [{"id": "7", "username": "ann"}]}
    return write_lines(folder / "pages.jsonl", [{"data": data[:1]}, {"data": data, "includes": includes}])


def snscrape(folder, tweets):
    user = {"username": "ann"}
    records = [{"rawContent": x(text), "user": user, "retweetedTweet": None} for text in tweets]
    records.append({"content": FOREIGN, "user": user, "retweetedTweet": {"rawContent": FOREIGN}})
    return write_lines(folder / "scraped.json", records)


def twarc_csv(folder, tweets):
    header = ["id", "referenced_tweets.retweeted.id", "author_id", "text", "author.username", "author.name"]
    rows = [[n, "", 7, x(text).replace("\n", "\\n"), "ann", "Ann"] for n, text in enumerate(tweets)]
    return write_rows(folder / "twarc.csv", [header, *rows, [99, 12345678, 7, FOREIGN, "ann", "Ann"]])


def sheet_rows(tweets):
    rows = [["ann", text, False] for text in tweets]
    return [["My tweets"], [], ["Author ", "TWEET", "Retweet"], *rows, ["", "", ""], ["Ann", FOREIGN, True]]


def semicolons(folder, tweets):
    return write_rows(folder / "sheet.CSV", sheet_rows(tweets), delimiter=";")


def tabs(folder, tweets):
    return write_rows(folder / "sheet.tsv", sheet_rows(tweets), delimiter="\t")


def workbook(folder, tweets):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the next sheet"])
    sheet = book.create_sheet()
    for row in sheet_rows(tweets):
        sheet.append(row)
    book.save(folder / "sheet.xlsx")
    return folder / "sheet.xlsx"


def mastodon(folder, tweets):
    actor = "https://example.com/users/ann"

    def note(text, to):
        content = "<p>" + x(text).replace("\n\n", "</p><p>").replace("\n", "<br />") + "</p>"
        return {"type": "Create", "actor": actor, "to": [to], "cc": [], "object": {"content": content}}

    items = [note(text, "https://www.w3.org/ns/activitystreams#Public") for text in tweets]
    items += [note(FOREIGN, "https://example.com/users/bob"), {"type": "Announce", "object": "https://x"}]
    write(folder / "export" / "outbox.json", json.dumps({"orderedItems": items}))
    write(folder / "export" / "likes.json", json.dumps({"orderedItems": ["https://example.com/1"]}))
    return folder / "export"


def mastodon_zip(folder, tweets):
    return zipped(mastodon(folder, tweets))


def mastodon_api(folder, tweets):
    status = {"account": {"acct": "ann"}, "visibility": "public", "content": FOREIGN, "reblog": None}
    statuses = [status | {"content": "<p>" + x(text).replace("\n", "<br>") + "</p>"} for text in tweets]
    statuses += [status | {"visibility": "direct"}, status | {"reblog": {"content": FOREIGN}}]
    return write(folder / "statuses.json", json.dumps(statuses))


def bluesky(folder, tweets):
    other = {"author": {"handle": "bob"}, "record": {"text": FOREIGN}}
    feed = [
        {"post": {"author": {"handle": "ann"}, "record": {"text": text}}, "reply": {"parent": other}}
        for text in [*tweets, ""]
    ]
    feed.append({"post": other, "reason": {"$type": "app.bsky.feed.defs#reasonRepost"}})
    return write(folder / "feed.json", json.dumps({"feed": feed}))


FORMS = [pan15, pan16, pan18, x_archive, x_archive_zip, v1_lines, v1_array, v2_pages, snscrape, twarc_csv]
FORMS += [semicolons, tabs, mastodon, mastodon_zip, mastodon_api, bluesky, a_tweet_a_file, workbook]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_author(form, tmp_path):
    [author] = read_authors([form(tmp_path, TWEETS)])
    assert (author.id, author.posts, author.reposts) == ("ann", TWEETS, 1)


@pytest.mark.parametrize(
    ("form", "left_out"),
    [
        (
            x_archive_zip,
            {"files of likes, direct messages or deleted tweets": 3, "long posts that were deleted": 1},
        ),
        (mastodon, {"direct messages": 1, "files of likes or bookmarks": 1}),
        (bluesky, {"posts without text": 1}),
        (v2_pages, {"duplicates": 1, "posts that are only referred to": 1}),
        (pan15, {}),
    ],
)
def test_what_is_left_out_is_counted(form, left_out, tmp_path):
    [author] = read_authors([form(tmp_path, TWEETS)], tally=(tally := Tally()))
    assert tally.strays + Counter(author.left_out) == left_out


PIECES = ["word", "é", "e\u0301", "😀", "@a", "&", "&amp;", "<", ">", '"', "'", ",", ";", "|", ":::", "]]>"]
PIECES += [" ", "\n", "\t", "\xa0", "\u2028", "text", "{", "}"]
tweet_lists = st.lists(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join).filter(str.strip),
    min_size=1,
    max_size=5,
)


@settings(max_examples=30)
@given(tweet_lists)
def test_any_tweets_are_the_same_in_every_form(tweets):
    assume(all(own_words(clean(text)) for text in tweets))
    expected = [own_words(clean(text)) for text in tweets]
    for form in FORMS[:-1]:
        with tempfile.TemporaryDirectory() as folder:
            [author] = read_authors([form(Path(folder), tweets)])
        assert (form.__name__, author.posts, author.reposts) == (form.__name__, expected, 1)


@given(st.text())
def test_clean_text_can_be_written_as_utf8_and_has_no_outer_space(text):
    cleaned = clean(text + "\ud83d")
    assert cleaned.encode().decode() == cleaned.strip()


def assert_results_or_one_line(path):
    try:
        results = list(read_authors([path]))
    except SynprofileError as error:
        assert path.name in str(error) and "\n" not in str(error)
    else:
        assert all(isinstance(result, Author | Failure) for result in results)
        authors = [result for result in results if isinstance(result, Author)]
        assert authors and all(isinstance(post, str) and post for one in authors for post in one.posts)


@pytest.mark.parametrize("form", [pan16, x_archive_zip, v1_lines, v1_array, tabs, twarc_csv, workbook])
def test_a_damaged_file_never_gives_a_traceback(form, tmp_path):
    path = form(tmp_path, TWEETS)
    whole = path.read_bytes()

    @given(st.randoms(use_true_random=False), st.binary(max_size=4), st.sampled_from([0, 1, 50, len(whole)]))
    def check(random, inserted, removed):
        start = random.randrange(len(whole))
        path.write_bytes(whole[:start] + inserted + whole[start + removed :])
        assert_results_or_one_line(path)

    check()


KEYS = ["text", "data", "user", "feed", "post", "orderedItems", "object", "content", "tweet", "id", "to"]
KEYS += ["includes", "users", "referenced_tweets", "type", "reason", "author", "record", "actor"]
json_values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
    max_leaves=12,
)


@settings(max_examples=200)
@given(json_values, st.sampled_from(["odd.json", "tweets.js"]))
def test_json_of_any_shape_never_gives_a_traceback(value, name):
    with tempfile.TemporaryDirectory() as folder:
        assert_results_or_one_line(write(Path(folder) / name, json.dumps(value)))
