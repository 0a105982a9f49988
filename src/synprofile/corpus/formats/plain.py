"""Text files: a tweet a line, or a tweet a file."""

from collections.abc import Sequence
from pathlib import Path
from statistics import median_low

from synprofile.corpus.author import Author
from synprofile.corpus.files import name_of, read_text, stem_of
from synprofile.corpus.posts import Post, build_author
from synprofile.corpus.quotations import is_repost

TWEET_LENGTH = 280


def read_text_file(path: Path) -> Author:
    return build_author(stem_of(path), map(Post, _lines(read_text(path))), path)


def read_text_folder(folder: Path, files: Sequence[Path]) -> Author:
    texts = [read_text(path).strip() for path in files]
    if not _a_tweet_each(texts):
        texts = [line for text in texts for line in _lines(text)]
    return build_author(name_of(folder), map(Post, texts), folder)


def _lines(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip()]


def _a_tweet_each(texts: list[str]) -> bool:
    """Whether these are several files of a tweet's length, with no repost starting inside one."""
    if len(texts) < 2 or median_low(map(len, texts)) > TWEET_LENGTH:
        return False
    return not any(is_repost(line.lstrip()) for text in texts for line in _lines(text)[1:])
