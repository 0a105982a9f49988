"""Whether an account's posts seem to be written by a program: a feed, a quote bot, a template.

A small network reads the form of the posts: their shapes, how alike they are, and how much the author speaks
as a person. It sees no content words, so it can't learn a corpus's topics or years.
data/automation/README.md has its training and its measured errors.
"""

import string
import zlib
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from synprofile.resources import bundled
from synprofile.text.normalise import LINK, MENTION
from synprofile.text.repeats import distinct

LANGUAGES = ("en", "es", "it", "nl")
POST_COUNTS = (3, 10, 30, 100)
"""Thresholds are set at these numbers of posts, and interpolated between them."""
MIN_POSTS = 3
"""Fewer show no habits, and never seem automated."""
MAX_POSTS = 100
START, END = 80, 30
"""The characters that are read of a longer post, so that Twitter's limit of the day doesn't show."""
LONGER_THAN_A_TWEET = 400

_FIRST_PERSON = {
    "en": "i i'm im i've i'll i'd my me",
    "es": "yo me mi mis mí estoy tengo quiero soy voy creo",
    "it": "io mi me mio mia miei ho vorrei posso voglio credo",
    "nl": "ik me mij mijn m'n ben heb",
}
_CHAT = {
    "en": "lol haha hahaha omg oh yeah yes ok thanks thank sorry please pls wow hey damn shit fuck gonna u",
    "es": "jaja jajaja jajajaja jeje q xq d ay uy ok gracias sí porfa hola bueno pues mierda puta xd che",
    "it": "ahah ahahah ahahahah ah eh oh ok grazie sì scusa ciao beh boh cmq nn cazzo dai vabbè xd",
    "nl": "haha hahaha ja nee oh ok oke dank bedankt sorry hoi hoor hè he nou joh ff lekker kut",
}
_HERE_AND_NOW = {
    "en": "today tonight tomorrow yesterday now just still this here",
    "es": "hoy mañana ayer ahora ya todavía este esta esto aquí acá",
    "it": "oggi stasera domani ieri ora adesso già ancora questo questa qui",
    "nl": "vandaag vanavond morgen gisteren nu net al nog weer dit deze hier",
}
_HEDGES = {
    "en": "but so really too very though maybe actually pretty",
    "es": "pero muy tan igual también así creo parece bien",
    "it": "ma però molto troppo proprio anche forse così comunque",
    "nl": "maar heel echt ook toch wel misschien zo even",
}
_WORD_LISTS = {
    lang: [set(words[lang].encode().split()) for words in (_FIRST_PERSON, _CHAT, _HERE_AND_NOW, _HEDGES)]
    for lang in LANGUAGES
}

# In a post's shape each byte stands for its kind. Control characters, which cleaned text lacks, stand for
# the edge of a post, a mention, a link and an ellipsis.
_EDGE = "\0"
_STAND_INS = {MENTION: "\1", LINK: "\2", "...": "\3", "…": "\3", "¿": "", "¡": "", "«": '"', "»": '"'}
_STAND_INS |= {"–": "-", "—": "-"}
_KINDS = [
    *(bytes([byte]) for byte in b'\0\1\2\3 \n#.,!?:"-'),
    b"([",
    b")]",
    string.digits.encode(),
    string.ascii_uppercase.encode(),
    string.ascii_lowercase.encode() + b"'\xc3",  # The first byte of an accented letter.
    b"\xf0\xe2",  # That of an emoji or symbol.
    bytes(range(256)),
]
_KIND_OF = bytes(next(place for place, kind in enumerate(_KINDS) if byte in kind) for byte in range(256))
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
_SPACE, _CAPITAL, _SMALL = b" Aa".translate(_KIND_OF)
_NOT_LETTERS = (string.punctuation.replace("'", "") + string.digits + "\1\2\3\n").encode()
_LETTERS_ONLY = bytes.maketrans(_NOT_LETTERS, b" " * len(_NOT_LETTERS))


def seems_automated(texts: Sequence[str], lang: str) -> bool:
    """Judge an author's cleaned, masked posts, with their repeats still in. Their order doesn't matter."""
    return automation_score(texts, lang) > 0


def automation_score(texts: Sequence[str], lang: str) -> float:
    """Log odds above the threshold.

    They are infinite for an author of a few templates, and minus infinite for too few posts or for a
    language without word lists.
    """
    texts = with_text(texts)
    if len(texts) < MIN_POSTS or lang not in _WORD_LISTS:
        return -np.inf
    if _few_templates(texts):
        return np.inf
    network = _bundled_network()
    return float(network.log_odds(describe(texts, lang)) - network.threshold(len(texts), lang))


def with_text(texts: Sequence[str]) -> list[str]:
    """Without posts of links and mentions alone. Some collections drop those, so they are no evidence."""
    return [text for text in texts if text.replace(LINK, "").replace(MENTION, "").strip()]


def _few_templates(texts: Sequence[str]) -> bool:
    """Whether twenty different posts come down to three. The network misses templates of a new form."""
    sample = _sample(set(texts), 20)
    return 6 * len(distinct(sample)) <= len(sample)


def _sample(texts: Collection[str], most: int) -> list[str]:
    ordered = sorted(texts, key=lambda text: (zlib.crc32(text.encode(errors="ignore")), text))
    size = min(most, len(ordered))
    return [ordered[place * len(ordered) // size] for place in range(size)]


@dataclass(frozen=True)
class Network:
    """One hidden layer of rectified units, and the log odds above which an author seems automated."""

    hidden: NDArray[np.floating]
    hidden_bias: NDArray[np.floating]
    output: NDArray[np.floating]
    output_bias: NDArray[np.floating]
    thresholds: NDArray[np.floating]
    """A row for each of LANGUAGES, and a column for each of POST_COUNTS."""

    def log_odds(self, inputs: NDArray[np.floating]) -> NDArray[np.floating]:
        return np.maximum(inputs @ self.hidden + self.hidden_bias, 0) @ self.output + self.output_bias

    def threshold(self, posts: int, lang: str) -> float:
        return float(np.interp(np.log(posts), np.log(POST_COUNTS), self.thresholds[LANGUAGES.index(lang)]))


@cache
def _bundled_network() -> Network:
    with np.load(bundled("data", "automation", "weights.npz")) as arrays:
        return Network(**{name: array.astype(np.float32) for name, array in arrays.items()})


def describe(texts: Sequence[str], lang: str) -> NDArray[np.float32]:
    """The network's inputs. The stored weights depend on each of them, and on their order."""
    text = _EDGE.join(_sample(texts, MAX_POSTS))
    for old, new in _STAND_INS.items():
        text = text.replace(old, new)
    whole = text.split(_EDGE)
    cut = [post if len(post) <= START + END else post[:START] + post[-END:] for post in whole]
    data = _EDGE.join(cut).encode(errors="ignore")
    posts = [post.split() for post in data.lower().translate(_LETTERS_ONLY).split(_EDGE.encode())]
    long = sum(len(post) > LONGER_THAN_A_TWEET for post in whole) / len(posts)
    size = [np.log(len(posts)), len(posts) ** -0.5, long**0.5]
    return np.concatenate([size, _wording(posts, lang), *_shapes(data)], dtype=np.float32)


def _wording(posts: list[list[bytes]], lang: str) -> list[float]:
    """How much each word list is used, and how often posts open alike, close alike and share words."""
    count, vocabularies = len(posts), list(map(set, posts))
    words = Counter(chain.from_iterable(vocabularies))
    pairs = Counter(chain.from_iterable(map(set, map(pairwise, posts))))
    parts = (slice(1), slice(2), slice(-1, None), slice(-2, None), slice(None))
    return [
        *(np.sqrt(1 - sum(map(listed.isdisjoint, vocabularies)) / count) for listed in _WORD_LISTS[lang]),
        *(np.log1p(len(words.keys() & listed)) for listed in _WORD_LISTS[lang]),
        *(len({tuple(post[part]) for post in posts}) / count for part in parts),
        *_reuse(words.values(), count, often=max(count / 4, 2)),
        *_reuse(pairs.values(), count, often=max(count / 10, 1)),
    ]


def _reuse(uses: Collection[int], posts: int, often: float) -> list[float]:
    """From the number of posts that use each item: the reach of the commonest, and the share of repeats."""
    ranked = np.sort(np.fromiter(chain(uses, [0] * 10), float))[::-1]
    total = max(ranked.sum(), 1)
    reach = np.maximum(ranked[[0, 2, 9]] - 1, 0) / (posts - 1)
    return [*reach, len(uses) / total, ranked[ranked > often].sum() / total]


def _shapes(data: bytes) -> list[NDArray[np.floating]]:
    """How much of each kind of character a post has, and in what share of posts one kind follows another."""
    size, edge = len(_KINDS), _EDGE.encode()
    kinds = np.frombuffer((edge + data + edge).translate(_KIND_OF, _CONTINUATION_BYTES), np.uint8)
    kinds = kinds.astype(np.intp)
    post = np.cumsum(kinds == 0)[:-1] - 1
    count = post[-1] + 1
    counts = np.bincount(post * size + kinds[:-1], minlength=count * size).reshape(count, size)
    amounts = np.log1p(counts[:, 1:])
    # A word is one sign, and spaces are none.
    within_word = (kinds[1:] == _SMALL) & ((kinds[:-1] == _SMALL) | (kinds[:-1] == _CAPITAL))
    places = np.flatnonzero(np.concatenate([[True], ~within_word & (kinds[1:] != _SPACE)]))
    signs = kinds[places]
    present = np.zeros((count, size * size), bool)
    present[post[places[:-1]], signs[:-1] * size + signs[1:]] = True
    shares = present.mean(axis=0)
    # The chance that a pair of signs in one post is also in another.
    agreement = shares @ (shares * count - 1) / (count - 1) / shares.sum()
    usual = [amounts.mean(axis=0), amounts.std(axis=0), (amounts > 0).mean(axis=0)]
    return [*usual, np.array([agreement]), np.sqrt(shares)]
