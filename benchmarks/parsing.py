"""Parsing speed on raw tweets, one core: python benchmarks/parsing.py --data ../shared/data

The tuned path, spaCy's en_core_web_sm without NER, and stanza.Pipeline on the same weights take turns on
the same authors, one call an author, timed in process CPU time. Each is warmed on other tweets first.
All rates count the tuned path's words, so the ratios are ratios of time. spaCy's English model reads every
language, since its speed is what matters here. Stanza gets our tokens, and their cost is not charged to it.
The cost of morphology is the extra time of the tuned path when features and subtypes are asked for.
"""

import argparse
import os
import sys
import time
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

TARGETS = {"spaCy": 2.0, "Stanza": 7.0}
MORPHOLOGY_COST = 0.15


def main() -> int:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("--data", type=Path, required=True, help="holds pan15/train/LANG")
    options.add_argument("--authors", type=int, default=30)
    options.add_argument("--lang", nargs="+", default=["en", "es", "it", "nl"])
    args = options.parse_args()
    os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"))

    print("| language | words | tuned, words/s | spaCy | Stanza | x spaCy | x Stanza | cost of morphology |")
    print("|---|---|---|---|---|---|---|---|")
    missed = []
    for lang in args.lang:
        files = sorted((args.data / "pan15" / "train" / lang).glob("*.xml"))[: args.authors + 1]
        authors = [[tweet.text or "" for tweet in ElementTree.parse(file).iter("document")] for file in files]
        words, seconds = measure(lang, authors)
        seconds.update(measure_morphology(lang, authors))
        ratios = {name: seconds[name] / seconds["tuned"] for name in TARGETS}
        rates = [f"{words / seconds[name]:,.0f}" for name in ("tuned", *TARGETS)]
        cost = seconds["morphology"] / seconds["plain"] - 1
        missed += [f"{lang}: morphology costs over {MORPHOLOGY_COST:.0%}"] * (cost > MORPHOLOGY_COST)
        print(
            "|",
            " | ".join([lang, f"{words:,}", *rates, *(f"{r:.1f}" for r in ratios.values()), f"{cost:.0%}"]),
            "|",
            flush=True,
        )
        missed += [
            f"{lang}: under {TARGETS[name]}x {name}" for name in TARGETS if ratios[name] < TARGETS[name]
        ]
    print(*missed, sep="\n", file=sys.stderr)
    return 1 if missed else 0


def measure(lang: str, authors: list[list[str]]) -> tuple[int, Counter[str]]:
    """The words parsed and each parser's seconds. The first author only warms them up."""
    import spacy
    import stanza

    from synprofile.parsing import load_parser
    from synprofile.resources import bundled
    from synprofile.text.tokens import parser_form, tokenise

    tuned = load_parser("bundled", lang)
    english = spacy.load("en_core_web_sm", exclude=["ner"])
    pipeline = stanza.Pipeline(
        lang,
        dir=str(bundled("parsers")),
        tokenize_pretokenized=True,
        download_method=None,
        use_gpu=False,
        logging_level="ERROR",
    )
    words, seconds = 0, Counter()
    for index, tweets in enumerate(authors):
        marks = [time.process_time()]
        trees = tuned.parse(tweets)
        marks.append(time.process_time())
        list(english.pipe(tweets))
        marks.append(time.process_time())
        forms = [list(map(parser_form, sentence)) for tweet in tweets for sentence in tokenise(tweet, lang)]
        marks.append(time.process_time())
        pipeline(forms)
        marks.append(time.process_time())
        if index:
            words += len(trees)
            seconds.update(tuned=marks[1] - marks[0], spaCy=marks[2] - marks[1], Stanza=marks[4] - marks[3])
    return words, seconds


def measure_morphology(lang: str, authors: list[list[str]]) -> Counter[str]:
    """The seconds of two new parsers, which take turns to go first. Each is charged for the tokens."""
    from synprofile.parsing.compact import CompactParser
    from synprofile.resources import bundled
    from synprofile.text.tokens import parser_form, tokenise

    names, seconds = ["plain", "morphology"], Counter()
    parsers = {name: CompactParser(bundled("parsers", lang), lang, name == "morphology") for name in names}
    for tweets in authors:
        start = time.process_time()
        sentences = [sentence for tweet in tweets for sentence in tokenise(tweet, lang)]
        [parser_form(word) for sentence in sentences for word in sentence]
        seconds.update(dict.fromkeys(names, time.process_time() - start))
        names.reverse()
        for name in names:
            start = time.process_time()
            parsers[name].parse_words(sentences)
            seconds[name] += time.process_time() - start
    return seconds


if __name__ == "__main__":
    sys.exit(main())
