"""Treebanks as arrays of word types."""

import json
import random
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from synprofile.parsing.conllu import read_conllu
from synprofile.parsing.trees import RELATIONS, TAGS, Word
from synprofile.text.normalise import LINK, MENTION, mask
from synprofile.text.tokens import FACE, MAX_FORM, MAX_SENTENCE, parser_form, tokenise

TESTS = {
    "en": ("tweebank-test", "ewt-test"),
    "es": ("gsd-test",),
    "it": ("postwita-test",),
    "nl": ("alpino-test",),
}
"""Never learnt from. Every third sentence of the matching dev file is held out too, for choosing settings."""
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
    arrays: dict[str, np.ndarray]
    """`type_word`, `type_characters` and `word_count`; and for "gold" and each held-out set,
    `NAME/rows` (type, tag, head, relation), `NAME/lengths` and `NAME/weights`."""

    def save(self, path: Path) -> None:
        lists = json.dumps([self.words, self.characters, self.lemmas, self.held_out]).encode()
        np.savez_compressed(path, lists=np.frombuffer(lists, np.uint8), **self.arrays)

    @classmethod
    def load(cls, path: Path) -> "Data":
        arrays = dict(np.load(path))
        return cls(*json.loads(arrays.pop("lists").tobytes()), arrays)


def prepare(folder: Path, lang: str) -> Data:
    """Read `folder/treebanks/LANG/*.conllu` and whichever of the unlabelled corpora the folder has."""
    rng = random.Random(0)
    treebanks, held_out = _treebanks(folder / "treebanks" / lang, lang)
    gold, weights = [], []
    counts: Counter[str] = Counter()
    for name, sentences in treebanks.items():
        weight = WEIGHTS.get(name.partition("-")[0], 1.0)
        for sentence in sentences:
            counts.update(parser_form(word.form).lower() for word in sentence)
            # As written too, for people who give stanza.Pipeline their own tokens.
            written = [word._replace(form=word.form[:MAX_FORM]) for word in sentence]
            gold += [_seen(sentence), _seen(_as_tweet(sentence, lang, rng)), written]
            weights += [weight * 0.65, weight * 0.27, weight * 0.08]
    authors = _authors(folder, lang, rng)

    usage = Counter({word: float(count) for word, count in counts.items() if count > 1})
    usage.update({word: count / 4 for word, count in authors.items() if count >= MIN_AUTHORS})
    commonest = [word for word, _ in usage.most_common() if _is_impersonal(word)][:VOCABULARY]
    words = SPECIALS + [word for word in commonest if word in counts]
    letters = Counter(letter for sentence in gold for word in sentence for letter in word.form)
    characters = SPECIALS + [letter for letter, count in letters.most_common() if count >= 10]

    types = {SPECIALS[ROOT]: 0}
    arrays = {}
    pools = {"gold": gold} | {name: list(map(_seen, held)) for name, held in held_out.items()}
    for name, sentences in pools.items():
        rows = [(types.setdefault(w.form, len(types)), w.tag, w.head, w.rel) for s in sentences for w in s]
        arrays[f"{name}/rows"] = np.array(rows, np.int32).reshape(-1, 4).T.copy()
        arrays[f"{name}/lengths"] = np.array([len(sentence) for sentence in sentences], np.int32)
        arrays[f"{name}/weights"] = np.array(weights if name == "gold" else [1] * len(sentences), np.float32)
    word_index = {word: index for index, word in enumerate(words)}
    character_index = {letter: index for index, letter in enumerate(characters)}
    spelt = np.zeros((len(types), MAX_FORM), np.int16)
    for form, row in types.items():
        spelt[row, : len(form)] = [character_index.get(letter, UNKNOWN) for letter in form] if row else 0
    spelt[0, 0] = ROOT
    arrays["type_characters"] = spelt
    arrays["type_word"] = np.array([ROOT] + [word_index.get(f.lower(), UNKNOWN) for f in list(types)[1:]])
    arrays["word_count"] = np.array([counts[word] for word in words])
    return Data(words, characters, _lemmas(treebanks), list(held_out), arrays)


def read_treebank(path: Path) -> list[Sentence]:
    trees = read_conllu(path.read_text(encoding="utf-8"), str(path))
    columns = (trees.word, trees.lemma, trees.tag, trees.head, trees.rel)
    words = [
        Word(trees.strings[word], trees.strings[lemma], *rest)
        for word, lemma, *rest in zip(*(column.tolist() for column in columns), strict=True)
    ]
    return [words[start:stop] for start, stop in zip(trees.sentences, trees.sentences[1:], strict=False)]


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
        return word._replace(rel=_REL["expl"])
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
