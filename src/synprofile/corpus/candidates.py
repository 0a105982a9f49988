"""Where no field is known to name the author: finding those that might, so that the user is asked."""

import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum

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
    r" edit query range engagement cursor token page click note"
)
_NO_NAME = re.compile(
    r"(?i:true|false|yes|no)|-?[0-9]*[.,][0-9]*[1-9][0-9]*|.*[0-9][-/:.][0-9]{1,2}[-/:.][0-9].*|[0-9]+:[0-9]+.*"
    r"|[\[{<].*|.*://.*|(?:\S+\s+){4}.*",
    re.DOTALL,
)
_KNOWN = fields.ALL_NAMES - fields.WRITER_NAMES - {"id", "url", "uri"}


class _Role(Enum):
    LIKELY = "its name speaks of a person"
    POSSIBLE = "its values could be names"
    TRAIT = "it describes people, and varies"
    ROW_ID = "it is an id that no two rows share"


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
        roles = {name: _role(fields.field_name(name), column) for name, column in self._columns.items()}
        likely, possible, traits, ids = ([n for n in roles if roles[n] is role] for role in _Role)
        if found := likely or (not self._named and possible):
            shown = [
                f"{name or 1} ({listed(list(self._columns[name].texts)[:2], width=20)}, …)" for name in found
            ]
            cause = f"no column is known to name the author, and it may be {' or '.join(shown[:5])}"
            remedy = "name the writer's column with --author-column"
            if len(likely) == 1:
                remedy = f"if so, say --author-column {shlex.quote(likely[0])}"
            alone = "" if likely or traits else f" (or {NOBODY}, only if one person wrote every row)"
            raise InputError(source, f"{cause}; {remedy}{alone}")
        if traits and not self._named:
            cause = f"no column names the author, but {traits[0]} varies, as it would between people"
            remedy = f"add an author column, or say --author-column {(ids or [EACH_ROW])[0]}"
            raise InputError(source, f"{cause}; {remedy} if each row has a writer of its own")


def _role(name: str, column: _Column) -> _Role | None:
    """What a column may be, by its name and its values."""
    values = list(column.texts)
    if len(values) < 2 or name in _KNOWN or name in fields.DISPLAY_NAME or _SOMEONE_ELSE.search(name):
        return None
    if _OF_A_PERSON.search(name):
        return _Role.TRAIT
    if sum(not _NO_NAME.fullmatch(value) for value in values) * 2 <= len(values):
        return None
    if _PERSON.search(name) and not _OF_A_POST.search(re.sub("post|tweet|comment|status", "", name)):
        return _Role.LIKELY
    repeated = column.repeats * 3 >= len(values)
    numbers = all(value.lstrip("-").isdecimal() for value in values)
    lettered = not all(any(map(str.isdigit, value)) for value in values)
    if name == "id":
        return _Role.LIKELY if repeated else _Role.POSSIBLE if lettered else _Role.ROW_ID
    if name in ("", "index", "unnamed_0"):  # A DataFrame's index.
        return _Role.POSSIBLE if lettered or repeated and not numbers else None
    is_measure = numbers and (not repeated or name.endswith("s") or set(values) == {"0", "1"})
    is_address = name.endswith(("url", "link", "uri"))
    return (
        None
        if is_measure or name.endswith("urls") or _OF_A_POST.search(name) and not is_address
        else _Role.POSSIBLE
    )
