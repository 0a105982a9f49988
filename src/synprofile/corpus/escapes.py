"""Undoing the escapes in which R, Python and JSON leave a text when a script saves it carelessly."""

import json
import re

_HEX = "[0-9a-fA-F]"
_BYTES_LITERAL = re.compile(rf"""b(['"])((?:[ -\[\]-~]|\\[nrt\\'"]|\\x{_HEX}{{2}})*)\1""")
# R writes the bytes of a character that the locale lacks as <f0><9f>, and some of them as <U+009F>.
_R_BYTES = re.compile(rf"<[c-f]{_HEX}>(?:<(?:[89a-f]{_HEX}|U\+00[89AB]{_HEX})>)+")
_R_CHARACTER = re.compile(rf"<U\+((?:000{_HEX}|0010|{_HEX})?{_HEX}{{4}})>")
_UTF8_BYTES = re.compile(rf"\\x[c-f]{_HEX}(?:\\x[89a-f]{_HEX})+")
_CHARACTER = re.compile(rf"\\u({_HEX}{{4}})|\\U(000{_HEX}{{5}})")
_SIMPLE = re.compile(r"""\\([nrt"'/\\])""")


def unescape(text: str) -> str:
    """The text as it was written, where it was saved as `b'…'`, as a JSON string, or with `<U+2764>`."""
    if text.startswith(("b'", 'b"')) and (literal := _BYTES_LITERAL.fullmatch(text)):
        return literal[2].encode().decode("unicode_escape").encode("latin-1").decode(errors="ignore")
    if "\\" in text:
        if (string := json_string(text)) is not None:
            return string
        # An escaped text has no other character outside ASCII; one that has is about escapes.
        if text.isascii() and (_CHARACTER.search(text) or _UTF8_BYTES.search(text)):
            text = _CHARACTER.sub(_character, _UTF8_BYTES.sub(_bytes, text))
            text = _SIMPLE.sub(lambda match: {"n": "\n", "r": "\r", "t": "\t"}.get(match[1], match[1]), text)
            return _paired(text)
    if "<U+" in text or "><" in text:
        return _paired(_R_CHARACTER.sub(_character, _R_BYTES.sub(_bytes, text)))
    return text


def json_string(text: str) -> str | None:
    """What the text says if the whole of it is a JSON string."""
    try:
        return json.loads(text) if text.startswith('"') else None
    except ValueError:
        return None


def _character(match: re.Match[str]) -> str:
    return chr(int(match[match.lastindex or 1], 16))


def _bytes(match: re.Match[str]) -> str:
    content = bytes.fromhex("".join(re.findall(rf"{_HEX}{{2}}(?=>|\\|$)", match[0])))
    try:
        return content.decode(errors="surrogatepass")
    except UnicodeDecodeError:
        return match[0]


def _paired(text: str) -> str:
    """Joins the two halves in which UTF-16 writes an emoji."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
