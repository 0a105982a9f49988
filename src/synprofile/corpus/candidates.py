"""Where no field is known to name the author: finding those that might, so that the user is asked."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from synprofile.corpus import fields
from synprofile.corpus.attribution import EACH_ROW, NOBODY
from synprofile.corpus.files import InputError
from synprofile.corpus.names import MISSING
from synprofile.corpus.tables import listed
from synprofile.corpus.writers import account_in

_MOST_VALUES = 1000


def _words(words: str) -> re.Pattern[str]:
    return re.compile(f"(?:^|_)(?:{'|'.join(words.split())})s?[0-9]*(?:_|$)")


_PERSON = _words(
    r"\w*user\w* \w*author\w* \w*handle \w*name account acct nick\w* login owner creator poster sender"
    " speaker writer participant respondent subject member person profile by who uid pid did email"
    " blogger student"
)
_SOMEONE_ELSE = _words(
    r"reply replie replied quoted? retweet\w* repost\w* rt mention\w* parent to recipient place entitie media"
    " card annotator coder file"
)
_OF_A_PERSON = _words("gender sex age party label class target mbti bio genero sesso geslacht")
_OF_A_POST = _words(
    r"count like favou?rite\w* fav view impression share comment follower following friend score metric date"
    r" time timestamp created updated year month day hour lang language source client device app hashtag tag"
    r" type kind title topic category sentiment geo coordinate lat lon latitude longitude index unnamed"
    r" length word conversation thread subreddit image photo video sensitive status tweet post cid"
    r" edit query range engagement click note"
)
_NO_NAME = re.compile(
    r"(?i:true|false|yes|no)|-?[0-9]*[.,][0-9]*[1-9][0-9]*|.*[0-9][-/:.][0-9]{1,2}[-/:.][0-9].*|[0-9]+:[0-9]+.*"
    r"|[\[{<].*|.*://.*|(?:\S+\s+){4}.*",
    re.DOTALL,
)
_KNOWN = fields.ALL_NAMES - fields.WRITER_NAMES - {"id", "url", "uri"}


@dataclass
class _Column:
    texts: dict[str, int] = field(default_factory=dict)
    """For each of its first values, a hash of the first text that had it."""
    repeats: int = 0
    """How often one of these values came again with another text."""


class Candidates:
    def __init__(self) -> None:
        self._columns: dict[str, _Column] = {}
        self._named = False

    def see(self, cells: Iterable[tuple[str, str]], text: str, named: bool) -> None:
        """Note a row's other cells, by column. `named` says that it has a display name."""
        self._named |= named
        for name, cell in cells:
            if cell not in MISSING:
                column = self._columns.get(name) or self._columns.setdefault(name, _Column())
                if "://" in cell and " " not in cell:
                    cell = account_in(cell) or "://"
                if cell in column.texts:
                    column.repeats += column.texts[cell] != hash(text)
                elif len(column.texts) < _MOST_VALUES:
                    column.texts[cell[:100]] = hash(text)

    def check(self, source: str) -> None:
        """Raises unless the rows can be taken for one person's, or be told apart by their display names."""
        likely, possible, traits, ids = (list[str]() for _ in range(4))
        for written, column in self._columns.items():
            name, values = fields.field_name(written), list(column.texts)
            if len(values) < 2 or name in _KNOWN or _SOMEONE_ELSE.search(name):
                continue
            repeated = column.repeats * 3 >= len(values)
            names = sum(not _NO_NAME.fullmatch(value) for value in values) * 2 > len(values)
            numbered = all(any(map(str.isdigit, value)) for value in values)
            shown = f"{written} ({listed(values[:2], width=20)}, …)"
            if _OF_A_PERSON.search(name):
                traits.append(written)
            elif not names or name in ("urls", "expanded_urls") or name in fields.DISPLAY_NAME:
                continue
            elif _PERSON.search(name) and not _OF_A_POST.search(
                re.sub("post|tweet|comment|status", "", name)
            ):
                likely.append(shown)
            elif name == "id" and (repeated or not numbered):
                (likely if repeated else possible).append(shown)
            elif name == "id":
                ids.append(written)
            elif not repeated and all(value.lstrip("-").isdecimal() for value in values):
                continue
            elif name.endswith(("url", "link", "uri")) or name and not _OF_A_POST.search(name):
                possible.append(shown)
        if likely or possible and not self._named:
            found = likely or possible
            cause = f"no column is known to name the author, and it may be {' or '.join(found[:5])}"
            remedy = (
                f"say --author-column {found[0].rpartition(' (')[0] if likely else 'with the one that does'}"
            )
            alone = "" if likely or traits else f" (or {NOBODY}, only if one person wrote every row)"
            raise InputError(source, f"{cause}; {remedy}{alone}")
        if traits and not self._named:
            cause = f"no column names the author, but {traits[0]} varies, so the rows are not one person's"
            remedy = f"add an author column, or say --author-column {(ids or [EACH_ROW])[0]}"
            raise InputError(source, f"{cause}; {remedy} if each row has a writer of its own")
