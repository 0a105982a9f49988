"""The Profiler: training on corpora, and profiling authors."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from synprofile.corpus.author import Author
from synprofile.corpus.labels.truth import labelled_authors
from synprofile.corpus.options import DEFAULTS, ReadOptions
from synprofile.corpus.python import File, Source, authors_of
from synprofile.errors import Failure, ModelError, SynprofileError, log
from synprofile.features.passage import Passage
from synprofile.learning.examples import Example, Target, label_names
from synprofile.learning.recipe import Recipe, load_recipe
from synprofile.parallel.batches import Resources, spread_sample
from synprofile.parallel.workers import limited_threads
from synprofile.parsing import parser_source
from synprofile.profiling.downloads import with_downloads
from synprofile.profiling.model import (
    MAX_AUTHORS,
    Profile,
    ProfileModel,
    Reading,
    bundled_model,
    example_of,
)
from synprofile.profiling.posts import Posts
from synprofile.profiling.rows import frame, profile_row
from synprofile.storage import files as storage

if TYPE_CHECKING:
    import pandas as pd


class Profiler:
    """Estimates labels from an author's posts.

    `config` is "default", "paper" or a TOML file. `parser` is "bundled", "stanza" or a Stanza folder; a
    loaded model uses the one that it was trained with unless told otherwise.
    """

    def __init__(
        self,
        config: str | Path | Recipe = "default",
        *,
        parser: File | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
        cache: bool | None = None,
    ) -> None:
        self.config = config
        self.parser = parser_source(parser)
        self.resources = Resources(jobs, scheduler, cache)
        self.model: ProfileModel | None = None
        self._bundled = False

    @classmethod
    def load(
        cls,
        path: File | None = None,
        *,
        parser: File | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
        cache: bool | None = None,
    ) -> Self:
        """A saved model or, without a path, the bundled ones."""
        profiler = cls(parser=parser, jobs=jobs, scheduler=scheduler, cache=cache)
        if path is None:
            profiler._bundled = True
        else:
            profiler.model = storage.load(Path(path), "profile", ProfileModel)
            profiler.config = profiler.model.recipe
        return profiler

    def save(self, path: File) -> None:
        if self.model is None:
            raise SynprofileError("there is no trained model to save; call fit first")
        storage.save(self.model, "profile", Path(path))

    def fit(
        self,
        corpora: File | Iterable[File] | Iterable[Author],
        lang: str | None = None,
        options: ReadOptions = DEFAULTS,
    ) -> Self:
        """Train on folders that hold a truth table, or on labelled `Author`s."""
        recipe = load_recipe(self.config)
        examples, names = self.examples(labelled_authors(corpora, options), lang)
        with limited_threads(self.resources.jobs):
            self.model = ProfileModel.train(recipe, examples, self.parser or "bundled", names)
        self._bundled = False
        return self

    def examples(
        self, authors: Sequence[Author], lang: str | None = None
    ) -> tuple[list[Example], dict[str, str]]:
        """The authors' features in order of id, and each language's parser's name."""
        if len(authors) > MAX_AUTHORS:
            raise SynprofileError(
                f"{len(authors):,} authors are more than the {MAX_AUTHORS:,} of one training run"
            )
        labels = [author.labels for author in authors]
        for name in label_names(labels):
            Target.of(name, labels)  # A label that can't be learnt is refused before the long work.
        recipe, parser = load_recipe(self.config), self.parser or "bundled"
        authors = sorted(authors, key=lambda author: author.id)
        marks = spread_sample([(author.lang, *sorted(author.labels)) for author in authors])
        detailed = {author.id for author, mark in zip(authors, marks, strict=True) if mark}
        work = partial(_example, recipe, parser, self.resources.caches(True), lang, detailed)
        examples, names, textless, unparsed = [], {}, [], []
        for result in self.resources.each(work, self.prepared(authors, lang), "features", len(authors)):
            if not isinstance(result, Failure):
                examples.append(result[0])
                names[result[0].lang] = result[1]
            elif result.cause.startswith("too little text"):
                textless.append(result)
            else:
                unparsed.append(result)
                # A few strays in another language are normal in a collected corpus; more are a mistake.
                if not result.cause.startswith("no bundled parser") or len(unparsed) > len(authors) // 20:
                    raise SynprofileError(str(result))
        if not examples:
            raise SynprofileError(f"no author can be trained on; {textless[0]}")
        for failure in textless + unparsed:
            log.warning("left out of training: %s", failure)
        return examples, names

    def predict(
        self, source: Source, lang: str | None = None, options: ReadOptions = DEFAULTS
    ) -> "pd.DataFrame":
        """A row for each author. Without a profile, it has the cause in `error`; if all fail, this raises."""
        return frame(self.profiles(source, lang, options), profile_row)

    def profiles(
        self, source: Source, lang: str | None = None, options: ReadOptions = DEFAULTS, explain: bool = False
    ) -> Iterator[Profile | Failure]:
        """One result for each author, in order, as they are ready."""
        authors, total = authors_of(source, options)
        work = partial(self._profile, lang=lang, explain=explain)
        return self.resources.each(work, self.prepared(authors, lang), "profiling", total)

    def model_for(self, lang: str) -> ProfileModel:
        if self._bundled:
            return bundled_model(lang)
        if self.model is None:
            raise ModelError(
                "this Profiler isn't trained; call fit, or Profiler.load() for the bundled models"
            )
        return self.model

    def prepared(self, authors: Iterable[Author | Failure], lang: str | None) -> Iterable[Author | Failure]:
        return with_downloads(authors, self.parser or (self.model.parser if self.model else None), lang)

    def read(self, posts: Posts, cache: bool) -> tuple[list[Passage], list[Reading]]:
        """Each slice of an author's posts, parsed and scored."""
        slices = list(enumerate(self.model_for(posts.lang).slices(posts)))
        results = list(self.resources.within(partial(self._read, cache), slices, "slice"))
        return [passage for passage, _ in results], [reading for _, reading in results]

    def _read(self, cache: bool, numbered: tuple[int, Posts]) -> tuple[Passage, Reading]:
        number, posts = numbered
        model = self.model_for(posts.lang)
        passage = posts.passage((self.parser or model.parser) if model.recipe.needs_trees else None, cache)
        return passage, model.read(passage, recognise=number == 0)

    def _profile(self, author: Author, lang: str | None, explain: bool) -> Profile:
        posts = Posts.of(author, lang)
        passages, readings = self.read(posts, self.resources.caches(False))
        return self.model_for(posts.lang).profile(author, posts, passages, readings, explain)


def profile(source: Source, model: File | None = None, *, lang: str | None = None) -> "pd.DataFrame":
    """Profile a file or folder of posts, or a list of one author's tweets. Gives a row for each author."""
    return Profiler.load(model).predict(source, lang)


def _example(
    recipe: Recipe, parser: str, cache: bool, lang: str | None, detailed: set[str], author: Author
) -> tuple[Example, str]:
    return example_of(recipe, parser, cache, author, lang, author.id in detailed)
