"""Rebuild a bundled parser: python parsers/train.py LANG --data FOLDER

The part `trees` learns tags, heads and relations. The part `morphology` adds features and relation subtypes
to the parser in the output folder, whose trees stay the same. Each part takes the time given, on one core or
on a GPU if there is one. The steps keep their results in the work folder, so that each can run alone.
"""

import argparse
import logging
from collections.abc import Sequence
from pathlib import Path

import torch
from training.data import TESTS, Data, prepare
from training.export import export, export_morphology, read_lexicon, read_network
from training.learning import Trainer
from training.morphology import Morphology, MorphologyTrainer
from training.network import Network

PARTS = ("trees", "morphology")
STEPS = ("prepare", "learn", "export")


def main(arguments: Sequence[str] | None = None) -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("lang", choices=list(TESTS))
    options.add_argument("--data", type=Path, help="holds treebanks/LANG/*.conllu and the unlabelled corpora")
    options.add_argument("--work", type=Path, default=Path("build/parsers"))
    options.add_argument("--out", type=Path, default=Path(__file__).parent, help="the Stanza folder to write")
    options.add_argument("--minutes", type=float, default=15, help="how long each part learns")
    options.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    options.add_argument("--steps", nargs="+", choices=STEPS, default=STEPS)
    args = options.parse_args(arguments)
    if "prepare" in args.steps and not (args.data and (args.data / "treebanks" / args.lang).is_dir()):
        options.error(f"the step `prepare` needs --data, a folder that holds treebanks/{args.lang}")
    if len(set(args.parts)) > 1 and "export" not in args.steps:
        options.error("morphology builds on exported trees; without the step `export`, name one of --parts")
    logging.basicConfig(format=f"{args.lang} %(message)s")
    logging.getLogger("stanza").setLevel(logging.WARNING)
    logging.getLogger("training").setLevel(logging.INFO)
    for part in sorted(set(args.parts), key=PARTS.index):
        build(part, args)


def build(part: str, args: argparse.Namespace) -> None:
    arrays, weights = (args.work / f"{args.lang}-{part}.{suffix}" for suffix in ("npz", "pt"))
    folder, trees = args.out / args.lang, part == "trees"
    if "prepare" in args.steps:
        args.work.mkdir(parents=True, exist_ok=True)
        prepare(args.data, args.lang, None if trees else read_lexicon(folder)).save(arrays)
    data = Data.load(arrays)
    torch.manual_seed(0)
    network = Network(data) if trees else Morphology(read_network(folder, data), data)
    if "learn" in args.steps:
        (Trainer if trees else MorphologyTrainer)(network, data).train(args.minutes * 60, weights)
    if "export" in args.steps:
        learnt = torch.load(weights, "cpu", weights_only=True)
        network.cpu().load_state_dict(network.state_dict() | learnt)
        (export if trees else export_morphology)(network, data, args.out, args.lang)


if __name__ == "__main__":
    main()
