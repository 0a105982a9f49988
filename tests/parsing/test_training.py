"""parsers/train.py from treebank to parser, on an invented language of a few words."""

import random
import runpy
from itertools import count
from types import SimpleNamespace

import pytest

from synprofile.parsing.compact import CompactParser
from synprofile.parsing.conllu import read_conllu
from synprofile.parsing.stanza_folder import find_models
from synprofile.parsing.stanza_pipeline import StanzaParser

STEPS = 40


def treebank(seed, annotated=True):
    """Nouns in -ess are plural, and the verb's ending says whether its subject is passive."""
    chance, rows = random.Random(seed), []
    for _ in range(24):
        noun, verb = ("".join(chance.choices("bdklm", k=2)) for _ in range(2))
        plural, passive = chance.random() < 0.5, chance.random() < 0.5
        number, subject = f"Number={'Plur' if plural else 'Sing'}", "nsubj:pass" if passive else "nsubj"
        rows += [
            f"1 {noun}{'ess' if plural else 'oa'} {noun}o NOUN _ {number if annotated else '_'} 2"
            f" {subject if annotated else 'nsubj'} _ _",
            f"2 {verb}{'ur' if passive else 'it'} {verb} VERB _ VerbForm=Fin 0 root _ _",
            "",
        ]
    return "\n".join(rows).replace(" ", "\t")


@pytest.fixture(scope="module")
def train(root, tmp_path_factory):
    """Runs the script, with a clock that ticks once a step."""
    import torch

    folder = tmp_path_factory.mktemp("training")
    (folder / "treebanks" / "it").mkdir(parents=True)
    for name in ("postwita-test", "postwita-dev", "postwita-train", "bare-train", "bare-dev"):
        (folder / "treebanks" / "it" / f"{name}.conllu").write_text(treebank(name, "bare" not in name))
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(root / "parsers")
        main = runpy.run_path(str(root / "parsers" / "train.py"))["main"]
        patch.setattr("training.learning.time", SimpleNamespace(monotonic=count().__next__))
        patch.setattr("training.learning.WARM_UP", 5)
        patch.setattr("training.learning.CHECKPOINTS", 1)

        def run(*options):
            places = [f"--{name}={folder}" for name in ("data", "work", "out")]
            main(["it", *places, f"--minutes={STEPS / 60}", *options])
            return folder

        yield run
    torch.set_num_threads(threads)
    torch.set_flush_denormal(False)


def test_the_script_builds_a_parser_and_adds_morphology_without_changing_its_trees(train, rows):
    gold = read_conllu(treebank("postwita-test"), "test", morphology=True)
    expected = [word for (sentence,) in rows(gold) for word in sentence]
    sentences = [[word[0] for word in sentence] for (sentence,) in rows(gold)]

    def parsers(morphology):
        return CompactParser(folder / "it", "it", morphology), StanzaParser(
            find_models(folder, "it"), morphology
        )

    def parsed(parser):
        return [word for (sentence,) in rows(parser.parse_words(sentences)) for word in sentence]

    folder = train("--parts", "trees")
    before = [(parser.name, parsed(parser)) for parser in parsers(False)]
    assert [word[2:] for word in before[0][1]] == [word[2:5] for word in expected]
    assert before[0][1] == before[1][1]

    train("--parts", "morphology")
    train("--parts", "morphology", "--steps", "export")  # This reads the models that were just widened.
    tuned, stanza = ((parser.name, parsed(parser)) for parser in parsers(True))
    assert [(name, [word[:5] for word in words]) for name, words in (tuned, stanza)] == before
    assert tuned[1] == stanza[1]
    assert [word[5:] for word in tuned[1]] == [word[5:] for word in expected]


def test_treebanks_are_needed(train, capsys):
    with pytest.raises(SystemExit):
        train("--data", "nowhere")
    assert "holds treebanks/it" in capsys.readouterr().err
