"""WhatsApp's exported chats, from Android and iOS, with dates in any country's order."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from synprofile.corpus.files import lines_of, open_text
from synprofile.corpus.posts import NOTICE, Post
from synprofile.corpus.writers import HIDDEN, Input, Record, Writer

_MARKS = "\u200e\u200f\u202a\u202c\u2068\u2069"
_DAY = r"\d{1,4}[-/.] ?\d{1,2}[-/.] ?\d{1,4}\.?"
_CLOCK = r"\d{1,2}[:.]\d\d(?:[:.]\d\d)?(?:\s?[^\W\d]{1,6}\.?(?:\s?[^\W\d]\.)?)?"
_TIME = rf"(?:{_DAY},? (?:[^\W\d]{{1,5}}\.? ?)?{_CLOCK}|{_CLOCK}, {_DAY})"
_LINE = re.compile(rf"[{_MARKS}\ufeff]*(?:\[({_TIME})\] |({_TIME})(?: [-–] |: ))(.*)", re.DOTALL)
# A system line may hold a colon too, as when someone changes the group's subject to "Plan: Friday".
_SPEAKER = re.compile(r'([^:"“”„«\n]{1,50}):(?: |$)(.*)', re.DOTALL)
_ABOUT_THE_GROUP = re.compile(
    r" (changed|created|added|removed|cambió|creó|ha cambiato|ha creato|heeft|hat) "
)
_NO_MESSAGE = re.compile(
    r"\u200e.*|<[^\W\d][^<>]*>|null|(?:live )?location: \S+|POLL:\n.*|Missed (?:group )?(?:voice|video) call"
    r"|(?:image|video|audio|sticker|GIF|document|Contact card) omitted|Waiting for this message.{0,30}"
    r"|(?:This message was deleted|You deleted this message|Se eliminó este mensaje|Eliminaste este mensaje"
    r"|Questo messaggio è stato eliminato|Hai eliminato questo messaggio|Dit bericht is verwijderd"
    r"|(?:U hebt|Je hebt) dit bericht verwijderd|Diese Nachricht wurde gelöscht|Ce message a été supprimé"
    r"|Mensagem apagada)\.?",
    re.DOTALL,
)
_ADDITION = re.compile(
    r"^\u200e?\S.{0,80}\.\w{2,4} \([^\W\d]+ [^\W\d]+\)$"  # IMG-1.jpg (file attached), above its caption
    r"|\s*\u200e<[^<>]*>$"
    r"|\s*<(?:This message was edited|[^<>]*(?:editó|modificato|bewerkt|bearbeitet)[^<>]*)>$"
    r"|\s*\u200e[^\W\d]+ (?:omitted|omitid[oa]|omess[oa]|weggelaten|weggelassen)$",
    re.MULTILINE,
)
_MENTION = re.compile("@\u2068[^\u2069]*\u2069")
_THE_EXPORTER = ("You", "Me", "Tú", "Tu", "Jij", "Du")


def is_chat(lines: Sequence[str]) -> bool:
    """Whether these first lines of a file are a chat's: it begins with a time, and someone speaks."""
    lines = list(map(_spaced, lines))
    stamped = [found[3] for line in lines if (found := _LINE.match(line))]
    spoken = sum(bool(_SPEAKER.match(rest)) for rest in stamped)
    return any(map(_LINE.match, lines[:3])) and spoken > 0 and spoken * 4 >= len(stamped)


def chat_records(path: Path, file: Input) -> Iterator[Record]:
    file.told_apart_by["the speakers' names"] = None
    with open_text(path) as lines:
        for time, message in _messages(lines_of(lines, path)):
            said = _SPEAKER.match(message)
            if not said or _ABOUT_THE_GROUP.search(said[1]):
                yield HIDDEN, Post("", NOTICE)
                continue
            name = " ".join(re.sub(f"[{_MARKS}]", "", said[1]).lstrip("~").split())
            text = _MENTION.sub("@username", _ADDITION.sub("", said[2])).strip()
            writer = Writer(file.source if name in _THE_EXPORTER else "", name, shared=True)
            yield (
                writer,
                Post(text, time=time) if text and not _NO_MESSAGE.fullmatch(text) else Post("", NOTICE),
            )


def _spaced(line: str) -> str:
    return line.replace("\xa0", " ").replace("\u202f", " ")


def _messages(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each time, and all that follows it up to the next."""
    time, parts = "", list[str]()
    for line in lines:
        if stamped := _LINE.match(_spaced(line)):
            if any(map(str.strip, parts)):
                yield time, "".join(parts).rstrip()
            time, parts = stamped[1] or stamped[2], [stamped[3]]
        else:
            parts.append(line if time else line.replace(":", ""))
    yield time, "".join(parts).rstrip()
