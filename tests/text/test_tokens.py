import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synprofile.parsing.conllu import read_conllu
from synprofile.text.normalise import LINK, MENTION, clean
from synprofile.text.tokens import (
    FACE,
    MAX_FORM,
    MAX_SENTENCE,
    count_words,
    parser_form,
    shown_lemma,
    tokenise,
)

FAMILY = "👨\u200d👩\u200d👧"
PIECES = [*"aeIl1#@./:;'-_)!? \n\t❤\ufe0f\u200d😀", FAMILY, "http://t.co/x", "n't", "dell", "darle", "gonna"]
texts = st.lists(st.sampled_from(PIECES) | st.characters()).map("".join)


def shown(text, lang):
    return " | ".join(" ".join(sentence) for sentence in tokenise(text, lang))


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", " \n\u200b", ""),
        ("en", "RT @bob: sooooo good:) #yay", "RT @bob : sooooo good :) #yay"),
        ("en", "https://t.co/abc”@bob", 'https://t.co/abc " @bob'),
        ("en", "love❤\ufe0f", "love ❤\ufe0f"),
        ("en", f"us{FAMILY}🇮🇹🇳🇱👍🏽😀😀", f"us {FAMILY} 🇮🇹 🇳🇱 👍🏽 😀 😀"),
        ("en", "the receptionist’s desk", "the receptionist 's desk"),
        ("en", "I CAN'T, won't, dont, Gonna", "I CA N'T , wo n't , do nt , Gon na"),
        ("en", "a well-known e-mail", "a well - known e-mail"),
        ("en", "$3.50 at 10:30pm (50%)", "$ 3.50 at 10:30 pm ( 50 % )"),
        ("en", "Mr. Li of the U.S. left. We stayed", "Mr. Li of the U.S. left . | We stayed"),
        ("en", "What?! 😀 #wow http://t.co/x Yes", "What ?! 😀 #wow http://t.co/x | Yes"),
        ("en", 'He said "go." "No," I said', 'He said " go . " | " No , " I said'),
        ("en", "well... maybe... No", "well ... maybe ... | No"),
        ("en", "One line\nAnother that\nwraps", "One line | Another that wraps"),
        ("en", ".@bob hello", ". @bob hello"),
        ("es", "vamos a invadirlos", "vamos a invadir los"),
        ("es", "¿Vas al cine? Dándoselo, Cuéntame", "¿ Vas a el cine ? | Dando se lo , Cuenta me"),
        ("es", "Carlos parte con suerte y películas", "Carlos parte con suerte y películas"),
        ("it", "Della fine dell'anno", "Di la fine di l' anno"),
        ("it", "c'è un po' da farlo, andarsene", "c' è un po' da far lo , andar se ne"),
        ("it", "Carlo parla di diversi rapporti", "Carlo parla di diversi rapporti"),
        ("nl", "'s Avonds zo'n auto's, bijv. Oost-Europa", "'s Avonds zo'n auto's , bijv. Oost-Europa"),
        ("hi", "नमस्ते दुनिया", "नमस्ते दुनिया"),
    ],
)
def test_tokenise(lang, text, expected):
    assert shown(text, lang) == expected


@pytest.mark.parametrize(
    "text",
    [
        "word " * 3000,
        " ".join(map(str, list(range(101)) * 10)),
        ", ".join(["word"] * 140),
        "😀" * 500,
        "a." * 900,
    ],
    ids=["words", "numbers", "commas", "emoji", "dots"],
)
def test_endless_sentences_are_cut_and_lose_nothing(text):
    sentences = tokenise(text, "en")
    assert max(map(len, sentences)) <= MAX_SENTENCE
    assert "".join(map("".join, sentences)) == text.replace(" ", "")


def test_a_long_sentence_is_cut_after_a_pause():
    assert [s[-1] for s in tokenise("a " * 50 + "; " + "b " * 10 + ", " + "c " * 50, "en")] == [";", "c"]


@settings(max_examples=300)
@given(texts, st.sampled_from(["en", "nl", "xx"]))
def test_tokens_spell_the_text(text, lang):
    tokens = [token for sentence in tokenise(text, lang) for token in sentence]
    assert "".join(tokens).lower() == "".join(clean(text).split()).lower()


@settings(max_examples=300)
@given(texts, st.sampled_from(["en", "es", "it", "nl"]))
def test_no_sentence_token_or_form_is_empty(text, lang):
    for sentence in tokenise(text, lang):
        assert sentence
        for token in sentence:
            assert token.split() == [token]
            assert 0 < len(parser_form(token)) <= MAX_FORM


@pytest.mark.parametrize(
    ("token", "form"),
    [
        ("Word", "Word"),
        ("@Bob", MENTION),
        ("https://t.co/abc", LINK),
        ("URL217", LINK),
        (FAMILY, FACE),
        ("xD", FACE),
        ("sooooo", "soo"),
        ("1000", "1000"),
        ("?!?", "?"),
        ("…", "..."),
        ("’s", "'s"),
        ("\u200b", "_"),
        ("#abcdefghijklmnopqrstuvwxyz", "#abcdefghiqrstuvwxyz"),
    ],
)
def test_parser_form(token, form):
    assert parser_form(token) == form


@pytest.mark.parametrize("token", ["😀", ":-(", "#abcdefghijklmnopqrstuvwxyz"])
def test_a_lemma_keeps_what_the_form_hides(token):
    assert shown_lemma(token, parser_form(token), parser_form(token)) == token


@pytest.mark.parametrize("name", ["en/ewt-dev", "es/gsd-dev", "it/postwita-dev", "nl/alpino-dev"])
def test_tokens_are_those_of_the_treebanks(corpora, name):
    blocks = (corpora / "treebanks" / f"{name}.conllu").read_text(encoding="utf-8").split("\n\n")[:400]
    right = total = 0
    for block in blocks:
        text = next(line for line in block.split("\n") if line.startswith("# text = "))[9:]
        trees = read_conllu(block, name)
        gold = {clean(trees.strings[word]).lower() for word in trees.word}
        found = {token.lower() for sentence in tokenise(text, name[:2]) for token in sentence}
        right, total = right + 2 * len(gold & found), total + len(gold) + len(found)
    assert right / total > 0.97


@given(st.text(st.characters(max_codepoint=0xDFF) | st.sampled_from("😀한국。\u3000")))
def test_words_are_counted_between_spaces(text):
    assert count_words(text) == len(text.split())


@pytest.mark.parametrize(
    "words",
    [
        "我们 昨天 整个 晚上 都 在 讨论 iPhone 的 新 功能",
        "私 は 昨日 新しい パソコン を 買い まし た",
        "เมื่อวาน เรา คุย กัน เรื่อง หนังสือ เล่ม ใหม่",
    ],
)
def test_words_are_estimated_where_there_are_no_spaces(words):
    assert count_words(words.replace(" ", "") + "。") == pytest.approx(len(words.split()), rel=0.3)
