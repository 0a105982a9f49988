"""Finding the known fields of a JSON object, however deep they lie, and giving them as a table's cells."""

from collections.abc import Iterator
from typing import Any

from synprofile.corpus import fields
from synprofile.corpus.frames import cell
from synprofile.corpus.tables import column_name

WRAPPERS = frozenset(
    fields.names_in(
        "data statuses results result tweets tweet posts post feed records messages chats list thread replies"
        " parent children comments submissions utterances items timeline users authors"
    )
)
"""Keys under which a page, a chat or a tool's envelope has posts."""

Fields = dict[str, Any]
_Step = tuple[tuple[str, ...], "_Steps | None", str] | None
_Steps = dict[str, _Step]
"""For each key that has been met in one place: the fields that it is, the keys inside it, and its path."""
_MOST_KEYS = 10_000


def _unspaced(name: str) -> str:
    return column_name(name).replace("_", "")


_BEGINNINGS = {name[:end].replace("_", "") for name in fields.ALL_NAMES for end in range(1, len(name))}


class FieldFinder:
    """Records repeat their keys, so what a key means is worked out once.

    `asked` has the keys that a user has named, such as `user.name`, each by the name to give its field.
    """

    def __init__(self, asked: dict[str, str]) -> None:
        self._asked = {option: _unspaced(key) for option, key in asked.items()}
        self._top: _Steps = {}
        self.written: dict[str, str] = {}
        """Each field that was found, as the file spells it."""

    def fields(self, record: dict[str, Any]) -> Fields:
        found: Fields = {}
        self._collect(record, self._top, "", found)
        return found

    def holds_posts(self, key: str, value: Any) -> bool:
        if key in ("users", "authors"):
            return any(isinstance(user, dict) and not WRAPPERS.isdisjoint(user) for user in value)
        is_text = fields.field_name(key) in fields.TEXT_NAMES or _unspaced(key) in self._asked.values()
        return key in WRAPPERS or is_text and isinstance(value, list)

    def _collect(self, record: dict[str, Any], steps: _Steps, above: str, found: Fields) -> None:
        for key, value in record.items():
            try:
                step = steps[key]
            except KeyError:
                step = self._step(above, str(key))
                if len(steps) < _MOST_KEYS:
                    steps[key] = step
            if step is None:
                continue
            names, inside, path = step
            if type(value) is str:
                for name in names:
                    found[name] = value
                continue
            for name in names:
                if (read := _as_cell(name, value)) is not None:
                    found[name] = read
            if inside is not None and isinstance(value, dict):
                self._collect(value, inside, path + ".", found)

    def _step(self, above: str, key: str) -> _Step:
        path = above + key
        name, unspaced = fields.field_name(path), _unspaced(path)
        names = [option for option, wanted in self._asked.items() if wanted == unspaced]
        wrapped = path.partition(".")[0] in WRAPPERS
        if name in fields.ALL_NAMES and not (above and wrapped):
            names.append(name)
        for found in names:
            self.written.setdefault(found, path)
        deeper = not wrapped and unspaced in _BEGINNINGS
        deeper |= any(wanted.startswith(unspaced) and wanted != unspaced for wanted in self._asked.values())
        return (tuple(names), {} if deeper and unspaced else None, path) if names or deeper else None


def _as_cell(name: str, value: Any) -> Any:
    """What a field that is no string says, or None if it can't be that field."""
    if name in fields.DETAIL_NAMES:
        return value
    if name in fields.FLAGS:
        is_count = name in fields.MAY_BE_COUNTS and type(value) is int and value > 1
        # Telegram has `forwarded_from: null` where the original's account is gone.
        flagged = isinstance(value, dict) or name == "forwarded_from"
        return "" if is_count else "yes" if flagged else cell(value)
    if isinstance(value, list):
        if name in fields.KIND_NAMES:
            return str([item.get("type") for item in value if isinstance(item, dict)])
        if name in fields.FIRST_VERSION:
            return cell(value[0]) if value else None
        is_text = name == "text" or name.startswith("--text")
        return _pieces(value) if is_text and any(isinstance(item, dict) for item in value) else None
    if isinstance(value, dict):
        return None
    if name in fields.TEXT_NAMES:
        return None  # `tweets: 12` is a count.
    return cell(value)


def _pieces(pieces: list[Any]) -> str:
    """Telegram's text with its formatting, and without block quotes."""
    texts = (
        piece.get("text") if isinstance(piece, dict) else piece
        for piece in pieces
        if not (isinstance(piece, dict) and piece.get("type") == "blockquote")
    )
    return "".join(text for text in texts if isinstance(text, str))


def leaves(record: Any, above: str = "") -> Iterator[tuple[str, str]]:
    """Each plain value of an object and of the objects in it, by its path."""
    for key, value in record.items() if isinstance(record, dict) else ():
        if isinstance(value, dict) and above.count(".") < 3:
            yield from leaves(value, f"{above}{key}.")
        else:
            yield f"{above}{key}", "" if isinstance(value, list | dict) else cell(value)
