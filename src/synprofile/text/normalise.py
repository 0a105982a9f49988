"""One spelling for each character of a tweet, and stand-ins for its handles and links."""

import re
import unicodedata

import emoji

MENTION = "@username"
LINK = "http://url"

_PICTOGRAPHS = "\U0001f000-\U0001faff\u2600-\u27bf\u23e9-\u23fa"
"""Unicode's blocks of pictures. Their ★ and ♡ are no emoji, but people use them as such."""
_SIGNS = "\u2b00-\u2bff\u231a-\u23ff"
"""Blocks whose emoji count even without the selector U+FE0F, which old keyboards left out."""


def _emoji_characters() -> tuple[str, str]:
    """The emoji outside the blocks of pictures: those that always are one, and those that need U+FE0F."""
    in_blocks, is_sign = re.compile(f"[{_PICTOGRAPHS}]").match, re.compile(f"[{_SIGNS}]").match
    singles = [sign for sign in emoji.EMOJI_DATA if len(sign) == 1 and not in_blocks(sign)]
    selected = [sign for sign in singles if f"{sign}\ufe0f" in emoji.EMOJI_DATA and not is_sign(sign)]
    return "".join(sign for sign in singles if sign not in selected), "".join(selected)


# The `emoji` package says which characters are emoji. Sequences of them are matched by Unicode's grammar
# (UTS #51), which is many times faster than trying each of the package's 5,000.
_ALWAYS, _IF_SELECTED = _emoji_characters()
_PICTURE = f"[{_PICTOGRAPHS}{_ALWAYS}]"
_PICTURE_IF_SELECTED = f"[{_IF_SELECTED}]"
_ELEMENT = f"(?:{_PICTURE}\ufe0f?|{_PICTURE_IF_SELECTED}\ufe0f)[\U0001f3fb-\U0001f3ff]?"
EMOJI_PATTERN = (
    "(?:[\U0001f1e6-\U0001f1ff]{2}"  # a country's flag
    "|\U0001f3f4[\U000e0020-\U000e007e]+\U000e007f"  # a region's flag
    "|[0-9#*]\ufe0f?\u20e3"  # a keycap
    f"|{_ELEMENT}(?:\u200d{_ELEMENT})*)"
)
EMOTICON_PATTERN = r"""(?x:
    >?[:;=]['"]?[-^]?(?:\)+|\(+|\]+|\[+|\*+|[|}{]|[/\\]+(?!\w)|[@$](?!\w))
  | >?[:;=]'?-?(?:D+|[Pp]+|[Oo]|[Ss]|3)(?!\w)
  | (?<!\w)(?:[xX]-?D+|[xX]d+|[8B]-\)|[oO0][._][oO]|[oO]_0|[Tt]_+[Tt]|[uU][._][uU]|[xX]_[xX]|n[._]n)(?!\w)
  | (?<![^\s])(?:\(+-?'?[:;=]|\)+-?'?:|D:)(?![^\s])
  | </?3+(?!\d)
  | \^[-_.]*\^ | -[_.]+-'? | \*[-_.]+\*(?!\w) | >[_.]+[<>] | ;_+; | \._+\. | ¬_*¬ | \\[om]/
)"""
_LINK_BODY = r"[A-Za-z0-9\-._~:/?#!$&*+,;=%]|(?<=/)@"
# Endings that are no word in a supported language, so that a full stop without a space makes no link.
_DOMAINS = "com|org|net|social|app|dev|io|edu|gov|info|blog|xyz|uk|nl|fr|tv|fm|gg|example"
LINK_PATTERN = (
    rf"(?:(?i:https?://|(?<![\w.])www\.)(?:{_LINK_BODY})*[A-Za-z0-9/_=#]"
    r"|(?<![\w.+@-])[A-Za-z0-9][\w.+-]*@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*\.[a-z]{2,}\b"
    rf"|(?<![\w.@-])(?:[A-Za-z0-9-]+\.)+(?:{_DOMAINS}|co|ly|be|me|gl)/(?:{_LINK_BODY})*[A-Za-z0-9/_=#])"
)
MENTION_PATTERN = (
    r"(?:(?:(?<![^\W\d_])|(?<=\bRT)|(?=@username))@\w+"
    r"(?:@\w[\w-]*(?:\.[\w-]+)+"  # Mastodon: @ann@example.social
    rf"|(?:-[\w-]*)?(?:\.[a-z0-9-]+)*\.(?:{_DOMAINS})(?![\w-]))?)"  # Bluesky: @ann.bsky.social
)

_EMOJI = re.compile(EMOJI_PATTERN)
_EMOTICON = re.compile(EMOTICON_PATTERN)
_LINK = re.compile(LINK_PATTERN)
_MENTION = re.compile(MENTION_PATTERN)
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u061c\u180e\u200b\u200c\u200e\u200f\u202a-\u202e"
    "\u2060-\u206f\ud800-\udfff\ufe00-\ufe0e\ufeff\ufff9-\ufffc\ufffe\uffff]"
    # In Persian and the Indic scripts, a non-joiner between letters is part of the spelling.
    "(?!(?<=[\u0620-\u06d3\u0900-\u0dff]\u200c)[\u0620-\u06d3\u0900-\u0dff])"
)
_GLUE = re.compile("[\u200d\u20e3\ufe0f\U000e0000-\U000e007f]")
_EMOJI_OR_STRAY_GLUE = re.compile(f"({EMOJI_PATTERN})|{_GLUE.pattern}")
_APOSTROPHE = re.compile("[\u2018-\u201b\u02bc]")
_QUOTE = re.compile("[\u201c-\u201f]")


def clean(text: str) -> str:
    """The text in NFC, with straight quotes, nothing invisible, and single spaces and newlines."""
    if text.isascii():
        if not text.isprintable():
            text = _INVISIBLE.sub("", text)
    else:
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
        if _GLUE.search(text):
            text = unicodedata.normalize("NFC", _EMOJI_OR_STRAY_GLUE.sub(r"\1", text))
        text = _QUOTE.sub('"', _APOSTROPHE.sub("'", text))
    return "\n".join(filter(None, [" ".join(line.split()) for line in text.splitlines()]))


def mask(text: str) -> str:
    """The text or token with LINK for each link and e-mail address, and MENTION for each handle."""
    if "/" in text or ("." in text and ("@" in text or "www." in text.lower())):
        text = _LINK.sub(LINK, text)
    return _MENTION.sub(MENTION, text) if "@" in text else text


def is_emoji(token: str) -> bool:
    """Whether the token is one emoji or pictograph, which may be a sequence such as a family or a flag."""
    return not token.isascii() and _EMOJI.fullmatch(token) is not None


def is_emoticon(token: str) -> bool:
    """Whether the token is a face or heart drawn with ordinary characters."""
    return _EMOTICON.fullmatch(token) is not None
