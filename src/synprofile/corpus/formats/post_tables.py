"""Tables with a post a row: twarc-csv, other tools' exports and people's own spreadsheets."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from synprofile.corpus.accounts import split_by_author
from synprofile.corpus.author import Author
from synprofile.corpus.files import InputError, stem_of
from synprofile.corpus.names import fold
from synprofile.corpus.options import ReadOptions
from synprofile.corpus.posts import LIKE, MESSAGE, OWN, REPOST, Post, marks_repost
from synprofile.corpus.tables import Table, column_name, find_column, no_column, read_table
from synprofile.errors import Failure

# In each list of names, the first group that a table has anything of is the one that counts.
_TEXT = (
    ("full_text", "fulltext", "rawcontent", "raw_content"),
    ("text", "tweet", "tweets", "tweet_text", "tweettext", "content", "post", "post_text", "texto", "testo")
    + ("tekst", "body", "message"),
)
_AUTHOR = (
    (
        "author_username",
        "user_username",
        "user_screen_name",
        "screen_name",
        "screenname",
        "username",
        "handle",
    )
    + ("author", "user", "account", "author_id", "authorid", "user_id", "userid", "user_id_str"),
    ("user_name", "author_name", "account_id", "from_user", "autor", "autore", "auteur", "usuario", "utente")
    + ("gebruiker", "participant", "participant_id", "respondent", "person", "speaker", "writer", "name"),
)
_TWARC_REPOST = "referenced_tweets_retweeted_id"
_REPOST = [_TWARC_REPOST, "retweet", "is_retweet", "isretweet", "retweet_id", "retweeted_status_id"]
_REPOST += ["retweeted_status_id_str", "retweeted_status", "retweetedtweet", "repost", "is_repost"]
_KIND = ("type", "tweet_type", "post_type", "referenced_tweets", "referenced_tweets_type")
_KINDS = (
    (re.compile(r"(retweet|repost)(ed)?|.*['\"]retweeted['\"].*", re.IGNORECASE), REPOST),
    (re.compile(r"liked?|favou?rited?", re.IGNORECASE), LIKE),
    (re.compile(r"dm|direct[ _]message", re.IGNORECASE), MESSAGE),
)
_COUNT = re.compile(r"[2-9](\.0)?|[1-9][0-9]{1,5}(\.0)?")
_ROUNDED_ID = re.compile(r"[0-9][.,][0-9]+E\+[0-9]+")


def read_post_table(path: Path, options: ReadOptions) -> Iterator[Author | Failure]:
    text_names = [(column_name(options.text_column),)] if options.text_column else _TEXT
    return table_authors(read_table(path, (name for group in text_names for name in group)), path, options)


def table_authors(table: Table, path: Path, options: ReadOptions) -> Iterator[Author | Failure]:
    text_names = [(column_name(options.text_column),)] if options.text_column else _TEXT
    author_names = [(column_name(options.author_column),)] if options.author_column else _AUTHOR
    if table.columns is None:
        seen = ", ".join(next(table.rows, (0, []))[1])[:200]
        wanted = f"no column {options.text_column!r}" if options.text_column else "no text column"
        raise InputError(path, f"{wanted} (the first row is: {seen}); name it with --text-column")
    if not _present(text_names, table.columns):
        raise no_column(path, options.text_column or "text", table.header)
    text, *rivals = _present(text_names, table.columns)
    if rivals or table.columns.count(text) > 1:
        names = " or ".join([text, *(rivals or [text])])
        raise InputError(path, f"the text could be in column {names}; choose with --text-column")
    authors = _present(author_names, table.columns)
    if options.author_column and not authors:
        raise InputError(path, f"no column {options.author_column!r} for --author-column")

    places = {
        name: table.columns.index(name)
        for name in (text, *authors, *_REPOST, *_KIND, "id")
        if name in table.columns
    }
    columns: dict[str, list[str]] = {name: [] for name in places}
    kept, cells = [], []
    for name in options.keep:
        if (found := find_column(name, table.header)) is None:
            raise no_column(path, name, table.header)
        kept.append(found)
    for row in table.rows:
        cells.append(tuple(row.cells[place] for place in kept))
        for name, place in places.items():
            columns[name].append(row.cells[place])
    texts = columns[text]
    if _TWARC_REPOST in columns:
        texts = [cell.replace("\\n", "\n") for cell in texts]
    posts = map(
        Post,
        texts,
        _kinds(columns, len(texts)),
        _owners(columns, authors, len(texts), path),
        [""] * len(texts),
        cells,
    )
    yield from split_by_author(posts, path, stem_of(path), options.keep)


def _present(groups: Sequence[Sequence[str]], columns: list[str]) -> list[str]:
    return next((found for group in groups if (found := [name for name in group if name in columns])), [])


def _kinds(columns: dict[str, list[str]], size: int) -> list[str]:
    kinds = [OWN] * size
    for name, cells in columns.items():
        values = set(cells) if name in _REPOST or name in _KIND else set()
        if name in _KIND:
            marks = {value: kind for value in values for pattern, kind in _KINDS if pattern.fullmatch(value)}
        elif name in ("retweet", "repost") and any(map(_COUNT.fullmatch, values)):
            continue  # How often others passed the post on.
        else:
            marks = {value: REPOST for value in values if marks_repost(value)}
        if marks:
            kinds = [marks.get(cell, kind) for cell, kind in zip(cells, kinds, strict=True)]
    return kinds


def _owners(columns: dict[str, list[str]], names: list[str], size: int, path: Path) -> list[str]:
    """Each row's author. Several author columns are no ambiguity while they group the rows alike."""
    if not names:
        if 1 < len(set(columns.get("id", []))) <= size / 2:
            raise InputError(path, "values repeat in column id; if they are authors, say --author-column id")
        return [""] * size
    names = sorted(names, key=lambda name: not all(columns[name]))
    owners = columns[names[0]]
    folded = [fold(owner) for owner in owners]
    for rival in names[1:]:
        pairs = {(owner, fold(cell)) for owner, cell in zip(folded, columns[rival], strict=True) if cell}
        if not len(pairs) == len(dict(pairs)) == len({cell for _, cell in pairs}):
            cause = f"columns {names[0]} and {rival} name different authors"
            raise InputError(path, f"{cause}; choose with --author-column")
    if rounded := next(filter(_ROUNDED_ID.fullmatch, dict.fromkeys(owners)), None):
        cause = f"a spreadsheet has rounded the ids in column {names[0]} ({rounded})"
        raise InputError(path, f"{cause}; export them as text, or choose another --author-column")
    return owners
