"""What they wrote: other people's words, notices and copies go, and escapes are undone."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synprofile.corpus.escapes import unescape
from synprofile.corpus.posts import Post, build_author


def own(*posts):
    return build_author("ann", [Post(post) if isinstance(post, str) else post for post in posts], "a")


@pytest.mark.parametrize(
    "text",
    ["rt @bob: no", "RT: @bob no", "RT@bob: no", "MT @bob: no", '"@bob: no"', "“@bob: no", "RT “@bob: no”"],
)
def test_reposts(text):
    assert (own(text).posts, own(text).reposts) == ([], 1)


@pytest.mark.parametrize(
    "text",
    [
        "mine RT @bob: no",
        'mine rt "@bob: no"',
        "“@bob: no “never”” mine",
        'mine "@bob: no"',
        "&gt; no\n\nmine",
    ],
)
def test_quotations_are_cut_and_counted(text):
    assert (own(text).posts, own(text).left_out) == (["mine"], {"quotations": 1})


@pytest.mark.parametrize(
    "text",
    ["please RT @bob needs help", "art @bob: yes", "@bob: hi", '"@bob is right" I said', "> 50% agree\nwow"]
    + [
        ">_< oops\nagain",
        "> just this",
        "C:\\users\\new",
        "é is \\u00e9",
        "b'day wishes'!",
        '"A quote"',
        "<a><b>",
    ],
)
def test_own_words_that_only_look_like_others_stay(text):
    assert own(text).posts == [text]


@pytest.mark.parametrize(
    "text",
    ["[removed]", "[ Removed by Reddit ]", "This Tweet from @ann has been withheld in: Ruritania."]
    + ["@ann's account is temporarily unavailable because it violates the Twitter Media Policy."],
)
def test_notices(text):
    assert own(text).left_out == {"platform notices": 1}


@given(st.text("ab é’❤😂\n'\"", max_size=12))
def test_escapes_are_undone(text):
    text = f"{text}😂"
    in_r = "".join(c if c.isascii() else f"<U+{ord(c):0{8 if ord(c) > 0xFFFF else 4}X}>" for c in text)
    r_bytes = "".join(chr(byte) if byte < 128 else f"<{byte:x}>" for byte in text.encode())
    for saved in (repr(text.encode()), json.dumps(text), json.dumps(text)[1:-1], in_r, r_bytes):
        assert unescape(saved) == text


def test_r_writes_an_emoji_in_two_more_ways():
    assert unescape("<ed><a0><bd><ed><b8><82> <f0><U+009F><U+0098><U+0082>") == "😂 😂"


def test_a_column_of_json_strings(read_files):
    assert read_files({"a.csv": "text\n" + '"""x"""\n' * 3}) == {"a": ["x"] * 3}


@pytest.mark.parametrize(
    ("posts", "expected"),
    [
        ([Post("x", id="1"), Post("y", id="1"), Post("y", id="1")], ["x", "y"]),
        ([Post("x", time="10:01"), Post("x", time="10:01"), Post("x", time="10:02")], ["x", "x"]),
        ([Post("x", time="2020-01-01"), Post("x", time="2020-01-01")], ["x", "x"]),
        ([Post("one t… https://t.co/a", id="1"), Post("one two", id="1")], ["one two"]),
        (
            [Post("new", id="1", version="10"), Post("old", id="1", version="9"), Post("older", id="1")],
            ["new"],
        ),
    ],
)
def test_a_post_counts_once(posts, expected):
    assert own(*posts).posts == expected
