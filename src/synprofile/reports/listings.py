"""An author's trees as CoNLL-U."""

from synprofile.corpus.author import Author
from synprofile.corpus.formats.conllu import author_comments
from synprofile.errors import SynprofileError
from synprofile.parsing import load_parser
from synprofile.parsing.conllu import reparse_conllu, write_conllu
from synprofile.parsing.written import as_written
from synprofile.profiling.posts import language_of


def conllu(author: Author, lang: str | None, parser: str, cache: bool) -> str:
    """Every post, in the file's order and as written."""
    loaded = load_parser(parser, _language(author, lang), cache=cache, morphology=True)
    if author.conllu is not None:
        return reparse_conllu(author.conllu, author.source, loaded, author.id)
    tokens = list(map(as_written, author.posts, loaded.tokens(author.posts)))
    return write_conllu(loaded.parse(author.posts), author.id, tokens, author_comments(author))


def _language(author: Author, chosen: str | None) -> str:
    if not author.posts:
        raise SynprofileError("no posts to parse")
    return chosen or language_of(author.posts, None, author.lang)[0]
