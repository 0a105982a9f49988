"""Rebuild the detector of automated accounts, and print the tables of its card.

    python data/automation/build.py DATA

DATA holds the corpora named below: PAN's XML, or a `posts.jsonl.xz` with `author` and `text`.
"""

import json
import lzma
import random
import re
import sys
import textwrap
from collections import defaultdict
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neural_network import MLPClassifier

from synprofile.corpus.author import Author
from synprofile.corpus.posts import Post, build_author
from synprofile.corpus.sources import read_authors
from synprofile.profiling.automation import LANGUAGES, MIN_POSTS, POST_COUNTS, Network, describe, with_text
from synprofile.text.normalise import LINK, MENTION, clean, mask

BOTS = "pan19-bots"
LARGE = {"pan18-en": "en", "pan17-es": "es", "pan19-es": "es"}
"""The corpora that set the thresholds."""
TWEETS = LARGE | {f"pan15/train/{lang}": lang for lang in LANGUAGES}
PROSE = {"blogs-en": "en", "essays-en": "en", "wassa22-en": "en", "tagit-it": "it", "csi-nl": "nl"}
DOCUMENTS = {"sotu-en": "en", "conha19-es": "es"}
SINGLE_TEXTS = {f"gxg-{lang}-{site}": lang for lang in ("it", "nl") for site in ("twitter", "youtube")}
HELD_OUT = (
    ["pan19-es", "essays-en", "wassa22-en"],
    ["pan17-es", "blogs-en"],
    ["pan18-en", "sotu-en"],
    ["it", "nl", "pan15/train/en", "pan15/train/es", "conha19-es"],
)
"""Corpora or languages that are left out together, to measure what a new corpus meets."""

REACTIONS = ("{0}", "{0}{0}{0}", f"{MENTION} {{0}}", f"{{0}} {LINK}", f"{MENTION} :)", f"{MENTION} +1", "...")
"""Some corpora of people left out posts without words, and that of bots did not."""

LOST = 0.022
"""The share of people that a threshold may lose in any large corpus."""
MOST_PROSE_AUTHORS = 1500
MIN_ACCOUNTS = 10
"""An input that fewer accounts have gets no weight."""
NOISE = 0.3
"""Added to the standardised inputs. It keeps the network off the small quirks that mark a corpus."""
ROUNDS = 12
FOLDS = 4
chance = random.Random(0)


def read(folder: Path) -> dict[str, list[str]]:
    if (path := folder / "posts.jsonl.xz").exists():
        posts = defaultdict(list)
        with lzma.open(path) as file:
            for row in map(json.loads, file):
                posts[row["author"]].append(Post(row["text"]))
        authors = [build_author(id, own, path) for id, own in posts.items()]
    else:
        authors = [author for author in read_authors([folder]) if isinstance(author, Author)]
    return {author.id: with_text([mask(clean(post)) for post in author.posts]) for author in authors}


def families(bots: list[list[str]]) -> np.ndarray:
    """One program runs several of the corpus's accounts. Those that share their wording share a fold."""
    texts = [" ".join(posts).replace(LINK, "").replace(MENTION, "") for posts in bots]
    vectors = TfidfVectorizer(ngram_range=(2, 2), sublinear_tf=True).fit_transform(texts)
    return connected_components(vectors @ vectors.T > 0.1)[1]


def samples(posts: list[str], times: int = 1) -> list[tuple[str, list[str]]]:
    counts = [count for count in POST_COUNTS[:-1] if count < len(posts)] * times
    return [("all", posts), *((str(count), chance.sample(posts, count)) for count in counts)]


def reshaped(posts: list[str], tweets: bool) -> list[tuple[str, list[str]]]:
    """A person's text as other ways of collecting and saving would give it."""
    if tweets:
        tag = "#" + chance.choice(["Vote", "budget", "Final24"])
        reactions = [chance.choice(REACTIONS).format(chance.choice("😂❤👏😍🙄🔥")) for _ in posts[::6]]
        forms = {
            "with reactions": chance.sample(posts + reactions, len(posts)),
            "stripped": [clean(post.replace(MENTION, "").replace(LINK, "")) for post in posts],
            "no replies": [post for post in posts if not post.startswith(MENTION)],
            "one hashtag": [f"{post} {tag}" if chance.random() < 0.7 else f"{tag} {post}" for post in posts],
        }
    else:
        text = "\n".join(posts)[:20_000]
        forms = {"sentences": re.split(r"(?<=[.!?])\s+|\n", text), "lines": textwrap.wrap(text, 72)}
    count = chance.choice([5, 20, 100, 100])
    return [(name, with_text(form)[:count]) for name, form in forms.items()]


def examples(data: Path) -> tuple[pd.DataFrame, np.ndarray]:
    rows, inputs = [], []

    def add(corpus: str, lang: str, group: int, forms: list[tuple[str, list[str]]]) -> None:
        for form, posts in forms:
            if len(posts) >= MIN_POSTS:
                rows.append((corpus, lang, group, form, len(posts)))
                inputs.append(describe(posts, lang))

    bots = read(data / BOTS)
    langs = pd.read_csv(data / BOTS / "truth.csv", index_col="id")["lang"]
    for (id, posts), family in zip(bots.items(), families(list(bots.values())), strict=True):
        add(BOTS, langs[id], family, samples(posts, times=3))
    for corpus, lang in (TWEETS | PROSE).items():
        people = list(read(data / corpus).values())
        if corpus in PROSE:
            people = chance.sample(people, min(len(people), MOST_PROSE_AUTHORS))
        for person, posts in enumerate(people):
            add(corpus, lang, person, samples(posts) + reshaped(posts, corpus in TWEETS))
    for corpus, lang in SINGLE_TEXTS.items():
        texts = [text for posts in read(data / corpus).values() for text in posts]
        for start in range(0, 8000, 50):
            add(corpus, lang, start // 50, samples(texts[start : start + 50]))
    for corpus, lang in DOCUMENTS.items():
        for number, text in enumerate(pd.read_csv(data / corpus / "documents.csv.gz")["text"]):
            add(corpus, lang, number, reshaped([clean(text)], tweets=False))
    table = pd.DataFrame(rows, columns=["corpus", "lang", "group", "form", "posts"])
    return table.assign(bot=table.corpus == BOTS, fold=table.group % FOLDS), np.array(inputs)


def fit_one(table: pd.DataFrame, inputs: np.ndarray, seed: int) -> Network:
    used = (inputs[table.form == "all"] > 0).sum(axis=0) >= MIN_ACCOUNTS
    mean, scale = inputs.mean(axis=0), used / (inputs.std(axis=0) + 0.15)
    # A large family of bots counts for less than its size. Whole accounts count double.
    family = table.groupby(["corpus", "group"]).bot.transform("size")
    weights = np.where(table.bot, 10 / np.sqrt(family), 1) * np.where(table.form == "all", 2, 1)
    learner = MLPClassifier((48,), alpha=0.05, batch_size=400, learning_rate_init=0.002, random_state=seed)
    draws = np.random.default_rng(seed)
    standard, bots = np.float32((inputs - mean) * scale), table.bot.to_numpy()
    for _ in range(ROUNDS):
        rows = draws.choice(len(table), 20_000, p=weights / weights.sum())
        noise = draws.standard_normal((len(rows), len(used)), np.float32)
        learner.partial_fit(standard[rows] + NOISE * noise, bots[rows], classes=[False, True])
    hidden = learner.coefs_[0] * scale[:, None]
    bias = learner.intercepts_[0] - mean @ hidden
    return Network(hidden, bias, learner.coefs_[1][:, 0], learner.intercepts_[1][0], np.empty(0))


def average(networks: list[Network]) -> Network:
    """The one network whose log odds are the mean of theirs."""
    return Network(
        np.hstack([network.hidden for network in networks]),
        np.hstack([network.hidden_bias for network in networks]),
        np.hstack([network.output for network in networks]) / len(networks),
        np.mean([network.output_bias for network in networks]),
        np.empty(0),
    )


def fit(table: pd.DataFrame, inputs: np.ndarray, seed: int) -> Network:
    """The corpora of people hold some feeds too. A first pass finds them, and the second doesn't use them."""
    half = (table.group // FOLDS % 2 == 0).to_numpy()
    keep = table.bot.to_numpy().copy()
    for part in (half, ~half):
        keep[part] |= fit_one(table[~part], inputs[~part], seed).log_odds(inputs[part]) < 0
    return average([fit_one(table[keep], inputs[keep], 10 * seed + turn) for turn in range(2)])


def thresholds(table: pd.DataFrame, scores: np.ndarray) -> np.ndarray:
    """A language without a large corpus takes the strictest threshold."""
    large = table.assign(score=scores)[table.corpus.isin(LARGE)]
    large = large[(large.form != "all") | (large.posts > POST_COUNTS[-2])]
    by_corpus = large.groupby(["lang", "corpus", "form"]).score.quantile(1 - LOST).unstack()
    by_lang = by_corpus.groupby("lang").max()[[*map(str, POST_COUNTS[:-1]), "all"]]
    return by_lang.reindex(LANGUAGES).fillna(by_lang.max()).to_numpy()


def flagged(network: Network, table: pd.DataFrame, scores: np.ndarray) -> pd.DataFrame:
    limits = list(map(network.threshold, table.posts, table.lang))
    names = table.corpus.where(~table.bot, table.corpus + " " + table.lang)
    return table.assign(flagged=100.0 * (scores > limits), corpus=names)


def show(title: str, table: pd.DataFrame) -> None:
    shares = table.pivot_table(index="corpus", columns="form", values="flagged")
    shares.insert(0, "accounts", table[table.form == "all"].groupby("corpus").size())
    print(f"{title}, % that seem automated\n{shares.round(1).to_string(na_rep='')}\n", flush=True)


def main(data: Path) -> None:
    table, inputs = examples(data)
    networks, scores = [], np.zeros(len(table))
    for fold in range(FOLDS):
        test = (table.fold == fold).to_numpy()
        networks.append(fit(table[~test], inputs[~test], fold))
        scores[test] = networks[-1].log_odds(inputs[test])
    network = replace(average(networks), thresholds=thresholds(table, scores))
    arrays = {name: np.float16(array) for name, array in asdict(network).items()}
    np.savez_compressed(Path(__file__).with_name("weights.npz"), **arrays)
    show("Held-out accounts", flagged(network, table, scores))
    show("The same at one less in log odds", flagged(network, table, scores + 1).query("form == 'all'"))

    unseen = []
    for names in HELD_OUT:
        test = (table.corpus.isin(names) | table.lang.isin(names)).to_numpy()
        train = ~test & (table.fold != 0).to_numpy()
        unseen.append(
            flagged(network, table[test], fit(table[train], inputs[train], 0).log_odds(inputs[test]))
        )
    show("Held-out corpora", pd.concat(unseen))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
