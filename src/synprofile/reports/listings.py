"""An author's trees as CoNLL-U."""

from synprofile.corpus.author import Author
from synprofile.errors import SynprofileError
from synprofile.parsing import load_parser
from synprofile.parsing.conllu import reparse_conllu, write_conllu
from synprofile.profiling.posts import language_of


def conllu(author: Author, lang: str | None, parser: str, cache: bool) -> str:
    """Every post, in the file's order and as written."""
    loaded = load_parser(parser, _language(author, lang), cache=cache)
    if author.conllu is not None:
        return reparse_conllu(author.conllu, author.source, loaded)
    return write_conllu(loaded.parse(author.posts), author.id)


def _language(author: Author, chosen: str | None) -> str:
    if not author.posts:
        raise SynprofileError("no posts to parse")
    return chosen or language_of(author.posts, None, author.lang)[0]
