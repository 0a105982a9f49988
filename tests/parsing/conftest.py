import pytest


@pytest.fixture(scope="session")
def rows():
    """Trees as plain lists: texts of sentences of (form, lemma, tag, head, relation[, feats, deprel])."""

    def as_lists(trees):
        words = [
            (trees.strings[word], trees.strings[lemma], *map(int, rest))
            for word, lemma, *rest in zip(
                trees.word, trees.lemma, trees.tag, trees.head, trees.rel, strict=True
            )
        ]
        if trees.feats is not None:
            pairs = zip(words, trees.feats, trees.deprel, strict=True)
            words = [(*word, trees.strings[feats], trees.strings[deprel]) for word, feats, deprel in pairs]
        sentences = [words[a:b] for a, b in zip(trees.sentences, trees.sentences[1:], strict=False)]
        return [sentences[a:b] for a, b in zip(trees.texts, trees.texts[1:], strict=False)]

    return as_lists


@pytest.fixture(scope="session")
def tweets():
    """Invented tweets, by language."""
    return {
        "en": [
            "The old dog chased a cat.",
            "@bob I can't believe it's Monday again 😩 #tired",
            "Sooooo happy!!! We finally moved into the new flat, and the neighbours brought us a cake :)",
            "",
            "Reading about why bridges fall down http://t.co/abc123 (via @anna)",
            "the receptionist's desk was empty so we waited, and waited, until somebody told us to go home",
        ],
        "es": [
            "El perro viejo persiguió a un gato.",
            "@ana mañana vamos al cine, ¿quieres venir con nosotros? 😀",
            "No sé por qué siempre llueve cuando salgo del trabajo... que alguien me lo explique",
            "Si no se rinden tendremos que invadirlos",
        ],
        "it": [
            "Il vecchio cane ha inseguito un gatto.",
            "@luca è la fine dell'anno e non ho ancora letto la metà della lista #libri",
            "Che bello rivederti!!! Domani andiamo al mare se non piove :) http://t.co/abc123",
        ],
        "nl": [
            "De oude hond achtervolgde een kat.",
            "@joost ik heb vandaag zo'n zin in koffie, maar de automaat is weer kapot 😩",
            "Morgen gaan we met de trein naar Groningen omdat mijn zus daar woont. Zin in! #weekend",
        ],
    }
