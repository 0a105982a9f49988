import unicodedata

import emoji
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synprofile.text.normalise import LINK, MENTION, clean, is_emoji, is_emoticon, mask

FAMILY = "👨\u200d👩\u200d👧"
PIECES = [
    *"ae1#@./: \n\t\r’“\x00\u200b\u200d\ufe0f\u20e3\u0301\u0338\ud83d↔❤😀🏽🇮",
    FAMILY,
    "http://",
    "@bob",
]
awkward = st.lists(st.sampled_from(PIECES) | st.characters()).map("".join)


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("", ""),
        ("  a \t b\xa0c \r\n\n  d ", "a b c\nd"),
        ("it’s “so” ‘so’", "it's \"so\" 'so'"),
        ("cafe\u0301", "café"),
        ("\ufeffze\u200bro\x00 so\xadft \ud83d", "zero soft"),
        ("a\u200cb \u0645\u06cc\u200c\u0631\u200c", "ab \u0645\u06cc\u200c\u0631"),
        ("a\u200db c\ufe0f", "ab c"),
        (f"{FAMILY} love❤\ufe0f", f"{FAMILY} love❤\ufe0f"),
    ],
)
def test_clean(text, cleaned):
    assert clean(text) == cleaned


@settings(max_examples=400)
@given(awkward)
def test_clean_text_is_stable_and_can_be_written(text):
    cleaned = clean(text)
    assert clean(cleaned) == cleaned == cleaned.encode().decode()
    assert unicodedata.is_normalized("NFC", cleaned)
    assert not any(unicodedata.category(character) == "Cc" for character in cleaned.replace("\n", ""))


def test_every_emoji_is_one_and_survives_cleaning():
    known = [e for e, data in emoji.EMOJI_DATA.items() if data["status"] == emoji.STATUS["fully_qualified"]]
    assert len(known) > 3000
    assert [e for e in known if not is_emoji(e) or clean(e) != e] == []


@pytest.mark.parametrize("token", ["", "a", "1", "#", "é", "©", "\ufe0f", "😀😀", ":)"])
def test_not_one_emoji(token):
    assert not is_emoji(token)


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("RT @Bob_1: hi", f"RT {MENTION}: hi"),
        (".@bob's", f".{MENTION}'s"),
        ("@bob@example.social hi", f"{MENTION} hi"),
        ("@ann-b.bsky.social, @bob.example.org.", f"{MENTION}, {MENTION}."),
        ("thanks @bob.it was fun @ann.Come", f"thanks {MENTION}.it was fun {MENTION}.Come"),
        ("bsky.app/profile/an...", f"{LINK}..."),
        ("see https://t.co/a1?x=2.", f"see {LINK}."),
        ("(WWW.example.org/a)", f"({LINK})"),
        ("pic.twitter.com/aB1", LINK),
        ("write to a.b+c@mail.example.org!", f"write to {LINK}!"),
        ("https://t.co/abc”@bob", f"{LINK}”{MENTION}"),
        ("https://example.org/@bob/1", LINK),
        ("tod@s meet @ 5 and/or 6", "tod@s meet @ 5 and/or 6"),
    ],
)
def test_mask(text, masked):
    assert mask(text) == masked
    assert mask(masked) == masked


@pytest.mark.parametrize("token", [":)", ":-(((", ";P", ":'(", "xD", "<3", "^_^", "-_-", "o.O", "(:", ":/"])
def test_emoticons(token):
    assert is_emoticon(token)


@pytest.mark.parametrize("token", ["", ":", "...", "8", "x", "D", "3:30", "()", "--", "😀"])
def test_not_emoticons(token):
    assert not is_emoticon(token)
