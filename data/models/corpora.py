"""The bundled models' training corpora, with their labels in common terms."""

import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from synprofile import Author
from synprofile.corpus.labels import ages
from synprofile.corpus.labels.corpora import read_corpus
from synprofile.corpus.labels.values import TRAITS
from synprofile.learning.recipe import Corpus

TWEETS, ESSAYS = Corpus(genre="tweets"), Corpus(genre="essays")
CORPORA = {
    "pan15-en": TWEETS,
    "pan15-es": TWEETS,
    "pan15-it": TWEETS,
    "pan15-nl": TWEETS,
    "pan17-es": TWEETS,
    "pan18-en": TWEETS,
    "pan19-es": TWEETS,
    "blogs-en": Corpus(genre="blogs"),
    "tagit-it": Corpus(genre="forum posts"),
    "wassa22-en": Corpus(genre="reactions to news"),
    "essays-en": ESSAYS,
    "csi-nl": ESSAYS,
    "gxg-it-twitter": Corpus(genre="tweets", pooled=True),
    "gxg-it-youtube": Corpus(genre="comments", pooled=True),
    "gxg-it-journalism": Corpus(genre="news", pooled=True),
    "gxg-nl-twitter": Corpus(genre="tweets", pooled=True),
    "gxg-nl-youtube": Corpus(genre="comments", pooled=True),
}
POOLED_WORDS = 250
"""Where an id is one text and not a person, texts of one gender are bundled up to this many words."""

# Each column's trait, and its direction.
_TRAITS = {trait: (trait, 1) for trait in TRAITS} | {
    "extraversion": ("extroverted", 1),
    "neuroticism": ("stable", -1),
    "stability": ("stable", 1),
    "agreeableness": ("agreeable", 1),
    "conscientiousness": ("conscientious", 1),
    "openness": ("open", 1),
}


def language_of(corpus: str) -> str:
    return corpus.split("-")[1]


def training_authors(data: Path) -> list[Author]:
    found = {name: _read(data, name) for name in CORPORA}
    pan15 = [author for name, authors in found.items() if name.startswith("pan15") for author in authors]
    scale = {trait: _moments([author.labels[trait] for author in pan15]) for trait in TRAITS}
    for authors in found.values():
        _relabel(authors, scale)
    return [author for authors in found.values() for author in authors if author.labels]


def _read(data: Path, name: str) -> list[Author]:
    lang = language_of(name)
    folder = data / "pan15/train" / lang if name.startswith("pan15") else data / name
    authors = read_corpus([folder])
    if CORPORA[name].pooled:
        authors = list(_bundles(authors))
    return [replace(author, id=f"{name}/{author.id}", lang=lang, corpus=name) for author in authors]


def _bundles(texts: list[Author]) -> Iterator[Author]:
    for gender in ("female", "male"):
        own, posts = [text for text in texts if text.labels.get("gender") == gender], []
        random.Random(0).shuffle(own)
        for text in own:
            posts += text.posts
            if sum(len(post.split()) for post in posts) >= POOLED_WORDS:
                # Each bundle is its own person, as it can't be joined with anyone.
                yield Author(text.id, posts, labels={"gender": gender}, person=f"{text.corpus} {text.id}")
                posts = []


def _moments(values: list) -> tuple[float, float]:
    numbers = np.array(values, float)
    return numbers.mean(), numbers.std()


def _relabel(authors: list[Author], scale: dict[str, tuple[float, float]]) -> None:
    """Keep gender, turn age into years, and give each trait PAN15's mean and deviation in this corpus."""
    moments = {
        column: _moments(values)
        for column in _TRAITS
        if (values := [author.labels[column] for author in authors if column in author.labels])
    }
    for author in authors:
        given = author.labels
        author.labels = {"gender": given["gender"]} if "gender" in given else {}
        if "age" in given:
            author.labels["age"] = float(given["age"])
        elif span := ages.bounds(str(given.get("age_group", ""))):
            author.labels["age"] = ages.AgeRange(*span)
        for column in (column for column in moments if column in given):
            (trait, sign), (mean, deviation) = _TRAITS[column], moments[column]
            standard = sign * (float(given[column]) - mean) / deviation
            author.labels[trait] = float(np.clip(scale[trait][0] + scale[trait][1] * standard, -0.5, 0.5))
