"""Rebuild a bundled parser: python parsers/train.py LANG --data FOLDER

It takes about a quarter of an hour on one core, and uses a GPU if there is one.
The steps keep their results in the work folder, so that each can run alone.
"""

import argparse
import logging
from pathlib import Path

import torch
from training.data import TESTS, Data, prepare
from training.export import export
from training.learning import Trainer
from training.network import Network

STEPS = ("prepare", "learn", "export")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("lang", choices=list(TESTS))
    options.add_argument("--data", type=Path, help="holds treebanks/LANG/*.conllu and the unlabelled corpora")
    options.add_argument("--work", type=Path, default=Path("build/parsers"))
    options.add_argument("--out", type=Path, default=Path(__file__).parent, help="the Stanza folder to write")
    options.add_argument("--minutes", type=float, default=15, help="how long to learn")
    options.add_argument("--steps", nargs="+", choices=STEPS, default=STEPS)
    args = options.parse_args()
    if "prepare" in args.steps and not (args.data and (args.data / "treebanks" / args.lang).is_dir()):
        options.error(f"the step `prepare` needs --data, a folder that holds treebanks/{args.lang}")
    logging.basicConfig(format=f"{args.lang} %(message)s")
    logging.getLogger("stanza").setLevel(logging.WARNING)
    logging.getLogger("training").setLevel(logging.INFO)
    arrays, weights = args.work / f"{args.lang}.npz", args.work / f"{args.lang}.pt"

    if "prepare" in args.steps:
        args.work.mkdir(parents=True, exist_ok=True)
        prepare(args.data, args.lang).save(arrays)
    data = Data.load(arrays)
    torch.manual_seed(0)
    network = Network(data)
    if "learn" in args.steps:
        Trainer(network, data).train(args.minutes * 60, weights)
    if "export" in args.steps:
        network.cpu().load_state_dict(torch.load(weights, "cpu", weights_only=True))
        export(network, data, args.out, args.lang)


if __name__ == "__main__":
    main()
