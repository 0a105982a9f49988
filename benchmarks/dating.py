"""Speed and memory of dating, beside the paper's settings in plain scikit-learn.

python benchmarks/dating.py DADOEVAL [compare tune scale]
"""

import random
import sys
import tempfile
from pathlib import Path

from timing import BASELINE, SYNPROFILE, Cost, timed

from synprofile.corpus.documents import read_dated


def train(folder, config, work, *options):
    return timed(*SYNPROFILE, "date", "train", folder, "--config", config, "-o", work / "m", *options)


def compare(data, work):
    tests = data / "test-same", data / "test-cross"
    plain = timed(*BASELINE, "date", data / "train", data / "train.tsv", *tests)
    print("scikit-learn:", plain)
    for config in ("paper", "default"):
        costs = [train(data / "train", config, work, "--labels", data / "train.tsv")]
        costs += [timed(*SYNPROFILE, "date", "predict", test, "-m", work / "m") for test in tests]
        total = Cost(sum(cost.seconds for cost in costs), max(cost.gigabytes for cost in costs))
        print(f"{config}: {total} (training {costs[0].seconds:.1f} s); {plain.seconds / total.seconds:.1f}x")


def tune(data, work):
    print("paper, --tune:", train(data / "train", "paper", work, "--labels", data / "train.tsv", "--tune"))


def scale(data, work):
    """Ten times the documents: each joins halves of two real ones from its period."""
    documents, chance = read_dated(data / "train", data / "train.tsv"), random.Random(0)
    for number, document in enumerate(documents * 10):
        other = chance.choice([d for d in documents if d.period == document.period])
        folder = work / "large" / document.period
        folder.mkdir(parents=True, exist_ok=True)
        text = document.text[: len(document.text) // 2] + other.text[len(other.text) // 2 :]
        (folder / f"{number}.txt").write_text(text)
    print(f"default, {10 * len(documents):,} documents:", train(work / "large", "default", work))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        parts = {part.__name__: part for part in (compare, tune, scale)}
        for name in sys.argv[2:] or parts:
            parts[name](Path(sys.argv[1]), Path(scratch))
