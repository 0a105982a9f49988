"""Score the bundled parsers on their test treebanks: python parsers/score.py --data FOLDER

Tokens are gold, tags are predicted and punctuation counts. A word's features are right if all of them are.
The last three columns are blank for a treebank that has no features or subtypes.
"""

import argparse
from pathlib import Path

import numpy as np
from training.data import TESTS

from synprofile.parsing import load_parser
from synprofile.parsing.conllu import read_conllu, reparse_conllu
from synprofile.parsing.trees import Trees


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("--data", type=Path, required=True, help="holds treebanks/LANG/*.conllu")
    options.add_argument("--parser", default="bundled", help="bundled, stanza or a Stanza folder")
    args = options.parse_args()
    print(
        "| language | test set | words | UPOS | lemma | UAS | LAS | features | LAS with subtypes | passives |"
    )
    print("|---" * 10 + "|")
    for lang, names in TESTS.items():
        parser = load_parser(args.parser, lang, morphology=True)
        for name in names:
            text = (args.data / "treebanks" / lang / f"{name}.conllu").read_text(encoding="utf-8")
            gold = read_conllu(text, name, morphology=True)
            found = read_conllu(reparse_conllu(text, name, parser), name, morphology=True)
            cells = [f"{100 * score:.1f}" for score in scores(gold, found)]
            print(f"| {lang} | {name} | {len(gold):,} |", *(f"{cell} |" for cell in [*cells, "", "", ""][:7]))


def scores(gold: Trees, found: Trees) -> list[float]:
    """The last is F1 over the words whose relation ends in `:pass`, with the right head and relation."""
    lemmas, feats, deprels = (
        np.array([np.array(trees.strings)[getattr(trees, name)] for trees in (gold, found)])
        for name in ("lemma", "feats", "deprel")
    )
    lemmas, attached = np.char.lower(lemmas), gold.head == found.head
    hits = [gold.tag == found.tag, lemmas[0] == lemmas[1], attached, attached & (gold.rel == found.rel)]
    if (feats[0] == "_").all():
        return [hit.mean() for hit in hits]
    labelled, passive = attached & (deprels[0] == deprels[1]), np.char.endswith(deprels, ":pass")
    f1 = 2 * (labelled & passive[0]).sum() / passive.sum()
    return [*(hit.mean() for hit in (*hits, feats[0] == feats[1], labelled)), f1]


if __name__ == "__main__":
    main()
