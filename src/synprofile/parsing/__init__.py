"""Dependency trees and the parsers that make them."""

from functools import cache as memoised
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from synprofile.errors import SynprofileError, UnsupportedLanguage

if TYPE_CHECKING:
    from synprofile.parsing.trees import Parser

BUNDLED_LANGUAGES = ("en", "es", "it", "nl")


def parser_source(parser: str | PathLike[str] | None) -> str | None:
    """A folder is made absolute, so that workers and stored models find it."""
    if parser is None or parser in ("bundled", "stanza"):
        return parser
    if not Path(parser).is_dir():
        raise SynprofileError(f"{parser}: no such Stanza folder; the parser is bundled, stanza or a folder")
    return str(Path(parser).resolve())


def load_parser(source: str, lang: str, *, cache: bool = False, morphology: bool = False) -> "Parser":
    """The parser for a language, loaded once in each process.

    `source` is "bundled", "stanza" for Stanza's published models, or the path of a Stanza folder.
    With `cache`, the trees are kept on disk and used again.
    With `morphology`, the trees also have `feats` and `deprel`. All else in them is the same.
    """
    parser = _load(str(source), lang, morphology)
    if cache:
        from synprofile.parsing.cache import CachedParser

        return CachedParser(parser)
    return parser


def prepare(source: str, lang: str) -> None:
    """Check that the source has the language, downloading it if the source is "stanza".

    This loads no model, so it is safe to call before worker processes start.
    """
    if source == "bundled":
        if lang not in BUNDLED_LANGUAGES:
            raise UnsupportedLanguage(
                f"no bundled parser for the language {lang!r}, only for {', '.join(BUNDLED_LANGUAGES)}; "
                "use --parser stanza, --parser DIR or CoNLL-U input"
            )
    else:
        from synprofile.parsing.stanza_folder import find_models

        find_models(None if source == "stanza" else Path(source), lang)


@memoised
def _load(source: str, lang: str, morphology: bool) -> "Parser":
    if source == "bundled":
        from synprofile.parsing.compact import CompactParser
        from synprofile.resources import bundled

        prepare(source, lang)
        return CompactParser(bundled("parsers", lang), lang, morphology)

    from synprofile.parsing.stanza_folder import find_models
    from synprofile.parsing.stanza_pipeline import StanzaParser

    return StanzaParser(find_models(None if source == "stanza" else Path(source), lang), morphology)
