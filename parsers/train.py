"""Rebuild a bundled parser: python parsers/train.py LANG --data FOLDER

The steps keep their results in the work folder, so that `learn` can run on another machine.
It uses a GPU if there is one. On a CPU, give it hours with --minutes, or use --no-teacher.
"""

import argparse
import logging
from pathlib import Path

import torch
from training.data import TESTS, Data, prepare
from training.learning import Lesson, School
from training.network import STUDENT, TEACHER, Network

STEPS = ("prepare", "learn", "export")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("lang", choices=list(TESTS))
    options.add_argument("--data", type=Path, help="holds treebanks/LANG/*.conllu and the unlabelled corpora")
    options.add_argument("--work", type=Path, default=Path("build/parsers"))
    options.add_argument(
        "--out", type=Path, default=Path(__file__).parent, help="the Stanza folder to write to"
    )
    options.add_argument("--minutes", type=float, default=9, help="for the teacher and the student together")
    options.add_argument("--no-teacher", action="store_true", help="the better use of a short time on a CPU")
    options.add_argument("--steps", nargs="+", choices=STEPS, default=STEPS)
    args = options.parse_args()
    if args.data is None and "prepare" in args.steps:
        options.error("--data is needed for the step `prepare`")
    logging.basicConfig(format=f"{args.lang} %(message)s")
    logging.getLogger("stanza").setLevel(logging.WARNING)
    logging.getLogger("training").setLevel(logging.INFO)
    arrays, weights = args.work / f"{args.lang}.npz", args.work / f"{args.lang}.pt"

    if "prepare" in args.steps:
        args.work.mkdir(parents=True, exist_ok=True)
        prepare(args.data, args.lang).save(arrays)
    data = Data.load(arrays)
    torch.manual_seed(0)
    student = Network(data, STUDENT)
    if "learn" in args.steps:
        learn(student, data, args.minutes * 60, not args.no_teacher, weights)
        torch.save(student.cpu().state_dict(), weights)
    if "export" in args.steps:
        from training.export import export

        student.load_state_dict(torch.load(weights, weights_only=True))
        export(student, data, args.out, args.lang)


def learn(student: Network, data: Data, seconds: float, taught: bool, keep: Path) -> None:
    torch.set_flush_denormal(True)
    torch.backends.cuda.matmul.allow_tf32 = True
    school = School(data, torch.device("cuda" if torch.cuda.is_available() else "cpu"))
    if not taught:
        lesson = Lesson(seconds, dropout=0.13, rate=5e-3, decay=0.05, swap=0.0, forget=0.1, batch_words=600)
        school.teach(student, lesson, keep=keep)
        return
    teacher = Network(data, TEACHER)
    school.teach(teacher, Lesson(0.35 * seconds, dropout=0.4, rate=2e-3, decay=0.05, swap=0.05, forget=0.15))
    school.teach(
        student,
        Lesson(0.65 * seconds, dropout=0.12, rate=5e-3, decay=0.03, swap=0.2, forget=0.08),
        teacher,
        keep,
    )


if __name__ == "__main__":
    main()
