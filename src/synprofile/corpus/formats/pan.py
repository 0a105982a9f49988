"""PAN14-19 author files."""

import re
from pathlib import Path

from synprofile.corpus.author import Author
from synprofile.corpus.files import stem_of
from synprofile.corpus.markup import html_text, read_author_element
from synprofile.corpus.posts import Post, build_author

PAN18_GENDERS = ("gender_txt", "gender_comb", "gender_img")
"""PAN18 asked for a gender from the text, one from text and photos, and one from the photos."""

# PAN14 and PAN16 keep the web page's markup. A bare <b> or <3 is something that people type.
_HTML = re.compile(r"<(?:a|img|span|div|p)\s+[\w-]+=|<br ?/?>|</p>|<s>[@#]</s>")


def read_pan(path: Path) -> Author:
    root = read_author_element(path)
    texts = (
        "".join(document.itertext()) if len(document) else document.text or ""
        for document in root.iter("document")
    )
    posts = (Post(html_text(text) if _HTML.search(text) else text) for text in texts)
    author = build_author(root.get("id", "").strip() or stem_of(path), posts, path)
    author.lang = language_code(root.get("lang", ""))
    return author


def is_pan18(path: Path) -> bool:
    """Whether the file lies as PAN18's do: in `en/text/`, or in a `text/` beside `photo/`."""
    if path.suffix.lower() != ".xml" or (folder := path.absolute().parent).name != "text":
        return False
    home = folder.parent
    return (
        home.name in ("ar", "en", "es") or (home / "photo").is_dir() or (home / f"{home.name}.txt").is_file()
    )


def language_code(declared: str) -> str | None:
    """`en` for `EN` or `en-GB`; None for PAN's placeholder `xx` and for anything that is no code."""
    match = re.fullmatch(r"([a-z]{2,3})([-_].*)?", declared.strip().lower())
    return match[1] if match and match[1] not in ("xx", "und") else None
