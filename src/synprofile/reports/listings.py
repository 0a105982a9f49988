"""An author's trees as CoNLL-U, and their n-grams as CSV."""

import io
from itertools import repeat

from synprofile.corpus.author import Author
from synprofile.errors import SynprofileError
from synprofile.features.family import Ngrams
from synprofile.models.intake import Posts, language_of
from synprofile.models.recipe import Recipe
from synprofile.parsing import load_parser
from synprofile.parsing.conllu import reparse_conllu, write_conllu
from synprofile.reports.spreadsheets import write_rows

NGRAM_HEADER = "author,type,size,ngram,count\n"


def conllu(author: Author, lang: str | None, parser: str, cache: bool) -> str:
    """Every post, in the file's order and as written."""
    if not author.posts:
        raise SynprofileError("no posts to parse")
    loaded = load_parser(parser, lang or language_of(author.posts, None, author.lang)[0], cache=cache)
    if author.conllu is not None:
        return reparse_conllu(author.conllu, author.source, loaded)
    return write_conllu(loaded.parse(author.posts), author.id)


def ngram_csv(author: Author, recipe: Recipe, lang: str | None, parser: str, cache: bool) -> str:
    """The rows of the recipe's n-gram families, before any selection."""
    passage = next(Posts.of(author, lang).passages(parser if recipe.needs_trees else None, cache=cache))
    text = io.StringIO()
    for family in recipe.features.values():
        for found in family.listing(passage) if isinstance(family, Ngrams) else ():
            same = map(repeat, (author.id, found.run.type, found.run.size))
            write_rows(zip(*same, found.ngrams, found.counts.tolist(), strict=False), text)
    return text.getvalue()
