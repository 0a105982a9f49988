"""Authors' n-grams as CSV."""

import io

from synprofile.corpus.author import Author
from synprofile.errors import SynprofileError
from synprofile.features.family import Ngrams
from synprofile.features.passage import Passage
from synprofile.learning.recipe import Recipe
from synprofile.parsing import load_parser
from synprofile.profiling.posts import language_of, masked
from synprofile.reports.spreadsheets import write_counts
from synprofile.text.language import identify

NGRAM_HEADER = "author,type,size,ngram,count\n"


def ngram_csv(author: Author, recipe: Recipe, lang: str | None, parser: str, cache: bool) -> str:
    """The rows of the recipe's n-gram families, before any selection."""
    texts, trees = masked(author)
    if trees is None:
        lang = _language(author, lang)
        trees = load_parser(parser, lang, cache=cache).parse(texts) if recipe.needs_trees else None
    passage = Passage(texts, lang or identify(texts) or "", trees)
    text = io.StringIO()
    for family in recipe.features.values():
        for found in family.listing(passage) if isinstance(family, Ngrams) else ():
            write_counts(
                (author.id, found.run.type, found.run.size), found.ngrams, found.counts.tolist(), text
            )
    return text.getvalue()


def _language(author: Author, chosen: str | None) -> str:
    if not author.posts:
        raise SynprofileError("no posts to parse")
    return chosen or language_of(author.posts, None, author.lang)[0]
