"""Score the bundled parsers on their test treebanks: python parsers/score.py --data FOLDER

Tokens are gold, tags are predicted, relation subtypes are ignored and punctuation counts.
"""

import argparse
from pathlib import Path

import numpy as np
from training.data import TESTS

from synprofile.parsing import load_parser
from synprofile.parsing.conllu import read_conllu, reparse_conllu


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("--data", type=Path, required=True, help="holds treebanks/LANG/*.conllu")
    options.add_argument("--parser", default="bundled", help="bundled, stanza or a Stanza folder")
    args = options.parse_args()
    print("| language | test set | words | UPOS | lemma | UAS | LAS |\n|---|---|---|---|---|---|---|")
    for lang, names in TESTS.items():
        for name in names:
            text = (args.data / "treebanks" / lang / f"{name}.conllu").read_text(encoding="utf-8")
            gold = read_conllu(text, name)
            found = read_conllu(reparse_conllu(text, name, load_parser(args.parser, lang)), name)
            lemmas = [np.array([string.lower() for string in t.strings])[t.lemma] for t in (gold, found)]
            attached = gold.head == found.head
            hits = (
                gold.tag == found.tag,
                lemmas[0] == lemmas[1],
                attached,
                attached & (gold.rel == found.rel),
            )
            print(f"| {lang} | {name} | {len(gold):,} |", *(f"{100 * hit.mean():.1f} |" for hit in hits))


if __name__ == "__main__":
    main()
