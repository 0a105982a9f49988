"""Treebanks as arrays of word types."""

import json
import random
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from synprofile.parsing.conllu import read_conllu
from synprofile.parsing.trees import RELATIONS, TAGS, Word
from synprofile.text.normalise import LINK, MENTION, mask
from synprofile.text.tokens import FACE, MAX_FORM, MAX_SENTENCE, parser_form, tokenise

from .labels import Inventory, Label

TESTS = {
    "en": ("tweebank-test", "ewt-test"),
    "es": ("gsd-test",),
    "it": ("postwita-test",),
    "nl": ("alpino-test",),
}
"""Never learnt from. Every third sentence of the matching dev file is held out too, for choosing settings.
A language's last treebank is the reference for features and relation subtypes."""
WEIGHTS = {"tweebank": 4.0, "ewt": 1.3, "gsd": 2.0, "postwita": 2.5, "twittiro": 2.0, "alpino": 1.5}
"""How much more often than the others a treebank's sentences are drawn."""
UNLABELLED = {
    "en": ("pan18-en", "pan15/train/en"),
    "es": ("pan17-es", "pan15/train/es"),
    "it": ("pan15/train/it", "dadoeval/train"),
    "nl": ("pan15/train/nl",),
}
"""Optional. Their word counts favour, among the treebanks' words, those that people tweet."""
UNLABELLED_WORDS = 2_500_000
VOCABULARY = 12_000
MIN_AUTHORS = 10
SPECIALS = ["<PAD>", "<UNK>", "<EMPTY>", "<ROOT>"]
"""The first entries of every Stanza vocabulary."""
UNKNOWN, ROOT = 1, 3

Sentence = list[Word]
_TAG = {tag: index for index, tag in enumerate(TAGS)}
_REL = {relation: index for index, relation in enumerate(RELATIONS)}


@dataclass
class Data:
    """One language's training material. Type 0 is the artificial root."""

    words: list[str]
    characters: list[str]
    lemmas: dict[str, dict[str, str]]
    """Stanza's lemma dictionary: by tag, with "*" for any tag."""
    held_out: list[str]
    feats: list[str]
    """The combinations of features that can be given."""
    deprels: list[str]
    """RELATIONS, then the subtypes."""
    conventions: int
    """How many ways of annotating the files have. The reference's is the first."""
    arrays: dict[str, np.ndarray]
    """`type_word`, `type_characters` and `word_count`; `allowed_feats` and `allowed_deprels` (label, class);
    and for "gold" and each held-out set, `NAME/lengths`, `NAME/weights` and `NAME/rows` (type, tag, head,
    relation, the label of its features, that of its full relation, and its file's convention)."""

    def save(self, path: Path) -> None:
        lists = json.dumps([value for name, value in vars(self).items() if name != "arrays"]).encode()
        np.savez_compressed(path, lists=np.frombuffer(lists, np.uint8), **self.arrays)

    @classmethod
    def load(cls, path: Path) -> "Data":
        arrays = dict(np.load(path))
        return cls(*json.loads(arrays.pop("lists").tobytes()), arrays)


def prepare(folder: Path, lang: str, lexicon: dict[str, Any] | None = None) -> Data:
    """Read `folder/treebanks/LANG/*.conllu` and whichever of the unlabelled corpora the folder has.

    With the `lexicon` of a finished parser, the data is for its morphology: the words and characters are that
    parser's, and treebanks without features or subtypes are left out.
    """
    rng = random.Random(0)
    treebanks, held_out = _treebanks(folder / "treebanks" / lang, lang)
    files = {name: list(chain.from_iterable(sentences)) for name, sentences in treebanks.items()}
    *_, reference = held_out
    inventory = Inventory(files, reference)
    if lexicon:
        held_out = {reference: held_out[reference]}
    counts = Counter(parser_form(word.form).lower() for words in files.values() for word in words)
    gold, sources, weights = [], [], []
    for name, sentences in treebanks.items():
        weight = WEIGHTS.get(_treebank(name), 1.0)
        for sentence in sentences if lexicon is None or inventory.annotates(name) else ():
            # As written too, for people who give stanza.Pipeline their own tokens.
            written = [word._replace(form=word.form[:MAX_FORM]) for word in sentence]
            gold += [_seen(sentence), _seen(_as_tweet(sentence, lang, rng)), written]
            sources += [name] * 3
            weights += [weight * 0.65, weight * 0.27, weight * 0.08]
    lexicon = lexicon or _lexicon(treebanks, gold, counts, _authors(folder, lang, rng))

    types = {SPECIALS[ROOT]: 0}
    others = [name for name in files if not inventory.follows_reference(name)]
    conventions = {name: number for number, name in enumerate(others, 1)}
    feats: dict[Label, int] = {}
    deprels: dict[Label, int] = {}
    arrays = {}
    pools = {"gold": list(zip(gold, sources, strict=True))}
    pools |= {name: [(_seen(sentence), None) for sentence in held] for name, held in held_out.items()}
    for name, pool in pools.items():
        rows = [
            (
                types.setdefault(word.form, len(types)),
                word.tag,
                word.head,
                word.rel,
                feats.setdefault(Label(file, word.feats), len(feats)),
                deprels.setdefault(Label(file, word.deprel), len(deprels)),
                conventions.get(file, 0),
            )
            for sentence, file in pool
            for word in sentence
        ]
        arrays[f"{name}/rows"] = np.array(rows, np.int32).T.copy()
        arrays[f"{name}/lengths"] = np.array([len(sentence) for sentence, _ in pool], np.int32)
        arrays[f"{name}/weights"] = np.array(weights if name == "gold" else [1] * len(pool), np.float32)
    arrays["allowed_feats"] = inventory.allowed_feats(feats)
    arrays["allowed_deprels"] = inventory.allowed_deprels(deprels)
    arrays |= _type_arrays(list(types), lexicon["words"], lexicon["characters"])
    arrays["word_count"] = np.array([counts[word] for word in lexicon["words"]])
    return Data(
        lexicon["words"],
        lexicon["characters"],
        lexicon["lemmas"],
        list(held_out),
        inventory.feats,
        inventory.deprels,
        len(conventions) + 1,
        arrays,
    )


def read_treebank(path: Path) -> list[Sentence]:
    trees = read_conllu(path.read_text(encoding="utf-8"), str(path), morphology=True)
    forms, lemmas, feats, deprels = (
        [trees.strings[index] for index in column.tolist()]
        for column in (trees.word, trees.lemma, trees.feats, trees.deprel)
    )
    subtypes = [deprel.partition(":")[2] for deprel in deprels]
    numbers = (column.tolist() for column in (trees.tag, trees.head, trees.rel))
    words = list(map(Word, forms, lemmas, *numbers, feats, subtypes))
    return [words[start:stop] for start, stop in pairwise(trees.sentences)]


def _treebank(file: str) -> str:
    return file.partition("-")[0]


def _lexicon(
    treebanks: dict[str, list[Sentence]], gold: list[Sentence], counts: Counter[str], authors: Counter[str]
) -> dict[str, Any]:
    usage = Counter({word: float(count) for word, count in counts.items() if count > 1})
    usage.update({word: count / 4 for word, count in authors.items() if count >= MIN_AUTHORS})
    commonest = [word for word, _ in usage.most_common() if _is_impersonal(word)][:VOCABULARY]
    letters = Counter(letter for sentence in gold for word in sentence for letter in word.form)
    return {
        "words": SPECIALS + [word for word in commonest if word in counts],
        "characters": SPECIALS + [letter for letter, count in letters.most_common() if count >= 10],
        "lemmas": _lemmas(treebanks),
    }


def _type_arrays(types: list[str], words: list[str], characters: list[str]) -> dict[str, np.ndarray]:
    word_index = {word: index for index, word in enumerate(words)}
    character_index = {letter: index for index, letter in enumerate(characters)}
    spelt = np.zeros((len(types), MAX_FORM), np.int16)
    spelt[0, 0] = ROOT
    for row, form in enumerate(types[1:], 1):
        spelt[row, : len(form)] = [character_index.get(letter, UNKNOWN) for letter in form]
    entries = [ROOT] + [word_index.get(form.lower(), UNKNOWN) for form in types[1:]]
    return {"type_characters": spelt, "type_word": np.array(entries)}


def _treebanks(folder: Path, lang: str) -> tuple[dict[str, list[Sentence]], dict[str, list[Sentence]]]:
    """The training sentences and the held-out ones, by file."""
    files = {path.stem: read_treebank(path) for path in sorted(folder.glob("*.conllu"))}
    tests = [files.pop(name) for name in TESTS[lang]]
    held_out = {dev: files[dev][::3] for dev in (name.replace("test", "dev") for name in TESTS[lang])}
    barred = {_key(sentence) for sentences in (*tests, *held_out.values()) for sentence in sentences}
    training = {
        name: [
            [_harmonised(word) for word in sentence] if lang == "es" else sentence
            for sentence in sentences
            if _key(sentence) not in barred and len(sentence) <= MAX_SENTENCE
        ]
        for name, sentences in files.items()
    }
    return training, held_out


def _key(sentence: Sentence) -> str:
    return "".join(parser_form(word.form) for word in sentence).lower()


def _seen(sentence: Sentence) -> Sentence:
    return [word._replace(form=parser_form(word.form)) for word in sentence]


def _harmonised(word: Word) -> Word:
    """Older Spanish annotation in today's conventions: copulas are AUX and reflexive `se` is expletive."""
    if word.rel == _REL["cop"] and word.tag == _TAG["VERB"]:
        return word._replace(tag=_TAG["AUX"])
    if word.form.lower() == "se" and word.rel in (_REL["iobj"], _REL["compound"]):
        return word._replace(rel=_REL["expl"], subtype="")
    return word


def _as_tweet(sentence: Sentence, lang: str, rng: random.Random) -> Sentence:
    """The sentence as it might be tweeted. This is all that Spanish and Dutch have of labelled tweets."""
    recase = rng.choices([str, str.lower, str.upper, str.title], [40, 48, 8, 4])[0]
    unaccented = rng.random() < 0.4
    words = []
    for word in sentence:
        form = parser_form(word.form)
        if form not in (LINK, MENTION):
            if word.tag == _TAG["PROPN"] and form.isalpha() and rng.random() < 0.08:
                form = MENTION if rng.random() < 0.5 else "#" + form
            else:
                form = recase(form)
        if unaccented:
            form = unicodedata.normalize(
                "NFC", re.sub("[\u0300\u0301]", "", unicodedata.normalize("NFD", form))
            )
        words.append(word._replace(form=form or word.form))
    if (
        len(words) > 1
        and words[-1].form == "."
        and words[-1].head
        and all(w.head != len(words) for w in words)
    ):
        ending = rng.choices(["", ".", "!", "..."], [55, 25, 12, 8])[0]
        words[-1:] = [words[-1]._replace(form=ending)] if ending else []
    if lang == "it":
        return words  # Its tweet treebanks have conventions of their own for what follows.

    root = next(position for position, word in enumerate(words, 1) if word.head == 0)
    for form, tag, relation, chance in (
        (FACE, "SYM", "discourse", 0.2),
        ("#" + rng.choice(sentence).form, "X", "discourse", 0.12),
        (LINK, "X", "list", 0.2),
    ):
        if rng.random() < chance and (form[0] != "#" or form[1:].isalpha()):
            words.append(Word(form, form, _TAG[tag], root, _REL[relation]))
    for _ in range(rng.choices([0, 1, 2], [70, 25, 5])[0]):
        root += 1
        words = [word._replace(head=word.head and word.head + 1) for word in words]
        words.insert(0, Word(MENTION, MENTION, _TAG["PROPN"], root, _REL["vocative"]))
    return words


def _authors(folder: Path, lang: str, rng: random.Random) -> Counter[str]:
    """The number of unlabelled files that use each word."""
    authors: Counter[str] = Counter()
    for corpus in UNLABELLED[lang]:
        paths = sorted(path for path in (folder / corpus).glob("*") if path.name != "truth.txt")
        rng.shuffle(paths)
        budget = UNLABELLED_WORDS
        for path in paths:
            found = [list(map(parser_form, s)) for text in _texts(path) for s in tokenise(text, lang)]
            authors.update({form.lower() for sentence in found for form in sentence})
            if (budget := budget - sum(map(len, found))) < 0:
                break
    return authors


def _texts(path: Path) -> Iterator[str]:
    if path.suffix == ".xml":
        yield from (element.text or "" for element in ElementTree.parse(path).iter("document"))
    elif path.suffix == ".txt":
        yield path.read_text(encoding="utf-8")[:4000]


def _is_impersonal(word: str) -> bool:
    """Whether a word may be stored: not a handle, hashtag, link or long number, nor a piece of one."""
    return word in (MENTION, LINK) or not (
        mask(word) != word or re.search(r"[@#]\w|\w@|\w\.[a-z]{2,}|\w/|/\w|\d{5}|\d{3}-\d|^http|^www", word)
    )


def _lemmas(treebanks: dict[str, list[Sentence]]) -> dict[str, dict[str, str]]:
    """Each form's commonest lemma, and the tags under which it differs. All in lower case."""
    seen: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for name, sentences in treebanks.items():
        if not name.startswith("tweebank"):  # Its lemmas are automatic.
            for word in (word for sentence in sentences for word in sentence):
                form, lemma = parser_form(word.form).lower(), word.lemma.lower()
                if form not in (MENTION, LINK, FACE) and _is_impersonal(form) and _is_impersonal(lemma):
                    seen[form][TAGS[word.tag], lemma] += 1
    lemmas: dict[str, dict[str, str]] = {tag: {} for tag in ("*", *TAGS)}
    for form, analyses in sorted(seen.items()):
        ranked = [analysis for analysis, _ in analyses.most_common()]
        usual = ranked[0][1]
        if usual != form:
            lemmas["*"][form] = usual
        for tag, lemma in dict(reversed(ranked)).items():
            if lemma != usual:
                lemmas[tag][form] = lemma
    return lemmas
