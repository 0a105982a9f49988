"""The speed of `compare`, `search` and `ngrams`, and `compare` beside STARK on the same trees.

python benchmarks/syntax.py stark STARK_COMMAND FIRST.conllu SECOND.conllu
python benchmarks/syntax.py corpus PAN18_FOLDER

Install STARK in an environment of its own: python -m venv stark && stark/bin/pip install stark-trees
`corpus` uses the parse cache, and fills it first.
"""

import csv
import io
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pandas as pd
from timing import SYNPROFILE, timed

from synprofile.features.subtrees import SIBLING_WINDOW
from synprofile.parsing.cache import cache_folder

STARK_SETTINGS = """[settings]
size = 2-4
processing_size = 2-4
node_type = upos
complete = no
labeled = no
fixed = yes
greedy_counter = yes
"""
STARK_EXTRAS = "label_subtypes association_measures node_info head_info grew_match depsearch example"
TREES = "--types", "pos", "--sizes", "2-4"
UNWINDOWED = """import synprofile.cli, synprofile.features.subtrees as subtrees
subtrees.SIBLING_WINDOW = 10**6
synprofile.cli.main()"""


def our_name(tree):
    """`NOUN[DET,ADJ]` for STARK's `DET < ADJ < NOUN`. We don't record on which side of its head a word is."""
    tokens = iter([*re.findall(r"[()<>]|[^()<>\s]+", tree), ")"])

    def group():
        parts, marks = [], []
        while (token := next(tokens)) != ")":
            (marks if token in "<>" else parts).append(group() if token == "(" else token)
        head = parts.pop(marks.count("<"))
        return f"{head}[{','.join(parts)}]"

    return group()


def our_counts(command, path):
    output = subprocess.run([*command, "ngrams", path, *TREES], capture_output=True, check=True).stdout
    return Counter(pd.read_csv(io.BytesIO(output)).groupby("ngram")["count"].sum().to_dict())


def cost(*command, repeat=1):
    """The best wall time with its memory, and the mean processor time."""
    before = os.times()
    best, after = timed(*command, repeat=repeat), os.times()
    return best, (sum(after[2:4]) - sum(before[2:4])) / repeat


def stark(command, first, second):
    with tempfile.TemporaryDirectory() as folder:
        settings, output = Path(folder, "config.ini"), Path(folder, "trees.tsv")
        settings.write_text(STARK_SETTINGS + "".join(f"{name} = no\n" for name in STARK_EXTRAS.split()))
        arguments = "--config_file", settings, "--input", first, "--compare", second, "--output", output
        theirs, their_cpu = cost(command, *arguments)
        expected = Counter()
        with output.open() as file:
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
                expected[our_name(row["Tree"])] += int(row["Absolute frequency"])
    arguments = first, second, "--by", "file", "--unit", "document", *TREES, "--format", "csv", "-j", 1
    print(f"STARK: {theirs}, {their_cpu:.2f} s of CPU")
    for more in ([], ["--min-authors", "1"]):
        ours, cpu = cost(*SYNPROFILE, "compare", *arguments, *more, repeat=3)
        ratios = f"{theirs.seconds / ours.seconds:.1f}x, and {their_cpu / cpu:.1f}x in CPU"
        print(f"{' '.join(['compare', *more])}: {ours}, {cpu:.2f} s of CPU; {ratios}")
    for name, run in (
        ("no window", [sys.executable, "-c", UNWINDOWED]),
        (f"window {SIBLING_WINDOW}", SYNPROFILE),
    ):
        found = our_counts(run, first)
        same = sum(found[ngram] == count for ngram, count in expected.items())
        lacking, added = (expected - found).total(), (found - expected).total()
        print(
            f"{name}: {same:,} of STARK's {len(expected):,} n-grams have its count; of its "
            f"{expected.total():,} subtrees we lack {lacking:,}, and add {added:,}"
        )


def corpus(folder):
    cached = ["env", f"SYNPROFILE_CACHE={cache_folder()}", *SYNPROFILE]
    subprocess.run([*cached, "search", folder, "X[X,X]", "--cache"], stdout=subprocess.DEVNULL, check=True)
    with tempfile.TemporaryDirectory() as scratch:
        for name, *arguments in (
            ("compare", "--by", "gender", "--report", Path(scratch, "report.html")),
            ("search", "pos:NOUN[DET,ADJ]", "--format", "csv"),
            ("ngrams", *TREES, "--min-authors", 30, "--format", "matrix"),
        ):
            best, cpu = cost(*cached, name, folder, *arguments, "--cache")
            print(f"{name}: {best}, {cpu:.1f} s of CPU", flush=True)


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Both tools run from bytecode, as when installed.
    {"stark": stark, "corpus": corpus}[sys.argv[1]](*sys.argv[2:])
