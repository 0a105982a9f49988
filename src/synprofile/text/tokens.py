"""Sentences of syntactic words from raw tweets, and the forms of those words that parsers see."""

import math
import re
from collections.abc import Iterator
from functools import cache, lru_cache

from synprofile.lang import Language, rules_of
from synprofile.text.normalise import (
    EMOJI_PATTERN,
    EMOTICON_PATTERN,
    LINK,
    LINK_PATTERN,
    MENTION_PATTERN,
    clean,
    is_emoji,
    is_emoticon,
    mask,
)

VERSION = 1
"""Part of every parser's name. Raise it with any change to the tokens or their forms."""
MAX_SENTENCE = 80
"""Longer sentences are cut, since parsing time grows with the square of the length."""
MAX_FORM = 20
"""The most characters of a word that a parser sees."""
FACE = ":)"
"""What a parser sees for any emoji or emoticon."""

_MARKS = r"\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u0e31-\u0e4e\u200c"
_LETTERS = rf"(?:(?!\d\ufe0f?\u20e3|\u2139\ufe0f)[^\W_]|[{_MARKS}])+"
_ENDS = re.compile(r"[.!?…。！？؟।]+")
_CLOSERS = frozenset("\"')]}»")
_PAUSES = frozenset(",;:")
_STRESSED = str.maketrans("áéíóúÁÉÍÓÚ", "aeiouAEIOU")
_ELONGATION = re.compile(r"(\D)\1{2,}")
_RUN_OF_MARKS = re.compile(r"[?？︖﹖⁇!！︕﹗‼]{2,}")
_ANONYMISED_LINK = re.compile(r"URL\d+")
_MEMO = 1 << 16
_WORD_LENGTHS = {
    "\u3005\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af": 1.6,  # Han
    "\u3041-\u3096\u309d\u309e": 1.7,  # Hiragana
    "\u30a1-\u30fa\u30fc-\u30fe\uff66-\uff9f": 4.0,  # Katakana
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff": 4.0,  # Thai, Lao, Burmese, Khmer
    "\u0f0b\u0f0c\u0f40-\u0fbc": 5.0,  # Tibetan
}
"""Rough characters a word, in the scripts that put no spaces between words."""
_UNSPACED = re.compile(f"[{''.join(_WORD_LENGTHS)}]")


def tokenise(text: str, lang: str) -> list[list[str]]:
    """The text's sentences. A language without spelling rules gets only those that all languages share."""
    split = _tokeniser(lang).__getitem__
    sentences: list[list[str]] = []
    words: list[str] = []
    ended = False
    for line in clean(text).split("\n"):
        # A new line is a new sentence, unless it carries on in lower case, as wrapped text does.
        ended = bool(words) and (ended or not line[:1].islower())
        for tokens, may_end in map(split, line.split()):
            if not (ended or may_end):
                words += tokens
                continue
            for index, token in enumerate(tokens):
                if ended and _starts_sentence(token, words[-1], attached=index > 0):
                    sentences.append(words)
                    words, ended = [], False
                elif ended and (token[0].isalnum() or token in _PAUSES) and not _is_trailer(token):
                    ended = False
                words.append(token)
                ended = ended or (len(words) > 1 and _ENDS.fullmatch(token) is not None)
    if words:
        sentences.append(words)
    if max(map(len, sentences), default=0) <= MAX_SENTENCE:
        return sentences
    return [part for sentence in sentences for part in bounded(sentence)]


def surface_tokens(text: str, lang: str) -> list[tuple[str, int]]:
    """The tokens of the cleaned text, each with the number of words that `tokenise` makes of it."""
    surface = _tokeniser(lang).surface
    return [token for chunk in clean(text).split() for token in surface(chunk)]


def count_words(text: str) -> int:
    """The words between spaces, or an estimate for scripts that are written without spaces.

    There, the script's characters are divided by its usual word length, and other words are added.
    """
    if text.isascii() or not _UNSPACED.search(text):
        return len(text.split())
    words = 0.0
    for letters, word_length in _WORD_LENGTHS.items():
        text, characters = re.subn(f"[{letters}]", " ", text)
        words += characters / word_length
    return math.ceil(words) + sum(any(map(str.isalnum, chunk)) for chunk in text.split())


@lru_cache(_MEMO)
def parser_form(token: str) -> str:
    """The token as the networks see it, in training and in use."""
    if not (token.isascii() and token.isalpha()):
        token = mask(clean(token).replace("\n", " ")) or "_"
        if _ANONYMISED_LINK.fullmatch(token):
            return LINK
        if _RUN_OF_MARKS.fullmatch(token):
            return "?" if token[0] in "?？︖﹖⁇" else "!"
        if len(token) > 1 and not token.strip(".…") or token == "…":
            return "..."
    if is_emoticon(token) or is_emoji(token):
        return FACE
    token = _ELONGATION.sub(r"\1\1", token)
    return token if len(token) <= MAX_FORM else token[: MAX_FORM // 2] + token[-MAX_FORM // 2 :]


def shown_lemma(token: str, form: str, lemma: str) -> str:
    """The lemma that a parser gave to a token's form, with what the form left out put back."""
    if form == FACE:
        return token
    return mask(token).lower() if len(form) == MAX_FORM and lemma.lower() == form.lower() else lemma


def _starts_sentence(token: str, previous: str, attached: bool) -> bool:
    """Whether a token after a sentence's final mark opens the next sentence."""
    if _is_trailer(token) or token in _PAUSES or _ENDS.fullmatch(token):
        return False
    if token in _CLOSERS:
        return not attached and token in "\"'"
    return not (token[0].islower() and (previous[-1] == "…" or previous[-2:] == ".." or previous in _CLOSERS))


@lru_cache(_MEMO)
def _is_trailer(token: str) -> bool:
    """Faces, links and hashtags comment on the sentence before them."""
    return token[0] == "#" or is_emoji(token) or is_emoticon(token) or mask(token) == LINK


def bounded(words: list[str]) -> Iterator[list[str]]:
    """The sentence in parts of at most MAX_SENTENCE words, cut after a pause where there is one."""
    start = 0
    while len(words) - start > MAX_SENTENCE:
        stops = range(start + MAX_SENTENCE, start + MAX_SENTENCE // 4, -1)
        stop = max(stops, key=lambda i: (words[i - 1] in (";", ":"), words[i - 1] == ","))
        yield words[start:stop]
        start = stop
    yield words[start:]


class _Tokeniser(dict[str, tuple[tuple[str, ...], bool]]):
    """Maps what lies between two spaces to its words, and to whether any of them can end a sentence.

    People repeat themselves, so the results are remembered.
    """

    def __init__(self, spelling: Language) -> None:
        self.spelling = spelling
        self.surface = lru_cache(_MEMO)(self._surface)
        self._clitics = re.compile("|".join(spelling.clitics) or "(?!)", re.IGNORECASE)
        self._whole = re.compile(spelling.whole)
        abbreviations = "|".join(sorted(spelling.abbreviations)) or "(?!)"
        self._token = re.compile(
            rf"""{LINK_PATTERN} | {MENTION_PATTERN} | {EMOJI_PATTERN} | \#\w+ | {EMOTICON_PATTERN}
            | (?<![\w.])(?:(?:[^\W\d_]\.){{2,}}(?:[^\W\d_]\b)?|(?i:{abbreviations})\.(?!\.)|(?!I)[A-Z]\.$)
            | [A-Za-z0-9-]{{1,60}}\.(?:com|org|net)\b
            | \d+(?:[.,:/]\d+)+(?:[^\W\d_]+(?<![aApP][mM])\b)? | \d+(?=[aApP][mM]\b)
            | (?<![^\s(\["]) (?i:{spelling.apostrophe_forms}) (?![\w'])
            | (?i:w/o?|b/c)(?!\w)
            | (?P<word>{_LETTERS}(?:(?:['_*-]|(?<=[A-Z])&(?=[A-Z])){_LETTERS})*)
            | [?!]+ | [.…]+ | '' | -+>|<-+|=+> | (?P<mark>[-_*~=<>+$,¡¿])(?P=mark)* | .""",
            re.VERBOSE,
        )

    def __missing__(self, chunk: str) -> tuple[tuple[str, ...], bool]:
        if len(self) >= 2 * _MEMO:
            self.clear()
        if chunk.isalpha():
            found = self._words(chunk), False
        elif chunk[-1] in ",!?" and chunk[:-1].isalpha():
            found = (*self[chunk[:-1]][0], chunk[-1]), chunk[-1] != ","
        else:
            words = tuple([word for _, words in self._tokens(chunk) for word in words])
            found = words, any(map(_ENDS.fullmatch, words))
        self[chunk] = found
        return found

    def _surface(self, chunk: str) -> list[tuple[str, int]]:
        return [(token, len(words)) for token, words in self._tokens(chunk)]

    def _tokens(self, chunk: str) -> list[tuple[str, tuple[str, ...]]]:
        """Each token, and its words."""
        tokens: list[tuple[str, tuple[str, ...]]] = []
        for match in self._token.finditer(chunk):
            token = match.group()
            if match.lastgroup == "word" or (token[0].isalpha() and token[-1] == "'"):
                tokens += [(part, self._words(part)) for part in self._parts(token)]
            else:
                tokens.append((token, (token,)))
        return tokens

    def _parts(self, token: str) -> list[str]:
        """The token cut at hyphens and elisions."""
        if self.spelling.elides and "'" in token:
            return re.findall(r"[^']+'?", token)
        if self.spelling.splits_hyphens and token.partition("-")[0].lower() not in self.spelling.prefixes:
            return re.split("(-)", token)
        return [token]

    def _words(self, token: str) -> tuple[str, ...]:
        """The syntactic words of a contraction or of a host with clitics; otherwise the token alone."""
        lower = token.lower()
        if words := self.spelling.contractions.get(lower):
            if token.isupper():
                return tuple(word.upper() for word in words)
            return (words[0].capitalize(), *words[1:]) if token[0].isupper() else words
        match = len(token) <= 2 * MAX_FORM and self._clitics.fullmatch(token)
        if not match or self._whole.fullmatch(lower):
            return (token,)
        host, *clitics = filter(None, match.groups())
        if self.spelling.stress_marks and not host.lower().endswith(("eír", "oír")):
            host = host.translate(_STRESSED)
        return (host, *clitics)


@cache
def _tokeniser(lang: str) -> _Tokeniser:
    return _Tokeniser(rules_of(lang))
