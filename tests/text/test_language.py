import pytest
from hypothesis import given
from hypothesis import strategies as st

from synprofile.corpus.sources import read_authors
from synprofile.text import language
from synprofile.text.language import identify, keep_language

OTHERS = {
    "fr": ["Je suis encore en retard ce matin à cause du métro", "Quelle belle journée pour aller au marché"],
    "de": ["Heute habe ich schon wieder den Zug verpasst", "Das Wetter ist endlich ein bisschen besser"],
    "pt": ["Hoje não consegui acordar cedo e perdi o ônibus", "Estou com muitas saudades da minha família"],
    "ca": ["Avui he sortit a caminar amb els meus amics", "Aquesta tarda anirem a veure el partit plegats"],
    "af": ["Ek het vanoggend baie lekker saam met my ma gekuier", "Ons gaan nie môre skool toe nie, dis koud"]
    + ["My suster het gister vir my 'n nuwe boek gekoop", "Hulle sê dit gaan die hele naweek reën"]
    + ["Baie dankie vir julle ondersteuning, ek waardeer dit", "Ek is so moeg, maar ek moet nog werk"],
    "ru": ["Сегодня опять идёт дождь, а я забыл зонтик"],
    "ja": ["今日はとても天気がいいので散歩に行きました"],
}


@pytest.fixture(scope="module")
def sample(root):
    return list(read_authors([root / "data" / "sample"]))


def test_the_sample_authors_keep_their_language_and_their_posts(sample):
    for author in sample:
        assert identify(author.posts) == author.lang
        assert keep_language(author.posts, author.lang) == author.posts


@pytest.mark.parametrize("lang", OTHERS)
def test_other_languages_are_named(lang):
    assert identify(OTHERS[lang]) == lang


@pytest.mark.parametrize(
    "posts", [[], [""], ["😂😂", "https://example.com/the/best @you #monday"], ["1 2 3"]]
)
def test_no_telling(posts):
    assert identify(posts) is None


def test_foreign_posts_go_and_short_ones_stay(sample):
    own = [*sample[0].posts, "😂", "merci", "https://example.com", "WHY IS EVERYONE SHOUTING AT ME TODAY"]
    mixed = [*OTHERS["fr"], *own, *OTHERS["de"], *OTHERS["ja"]]
    assert identify(mixed) == "en"
    assert keep_language(mixed, "en") == own


def test_an_automatic_post_votes_once(sample):
    automatic = [f"I just finished a {number} km run https://example.com/{number}" for number in range(200)]
    assert identify([*automatic, *sample[4].posts]) == "it"


def test_order_does_not_matter_when_posts_are_sampled(sample, monkeypatch):
    monkeypatch.setattr(language, "SAMPLE", 3)
    posts = [post for author in sample for post in author.posts]
    assert len({identify(posts[start:] + posts[:start]) for start in range(0, len(posts), 24)}) == 1


@given(st.lists(st.text(st.characters()), max_size=5))
def test_any_text(posts):
    assert identify(posts) == identify(posts[::-1])
    assert keep_language(posts, "en") == keep_language(posts[::-1], "en")[::-1]


@pytest.mark.parametrize("lang", ["it", "nl"])
def test_pan15_authors(lang, corpora):
    assert {identify(author.posts) for author in read_authors([corpora / "pan15/train" / lang])} == {lang}


@pytest.mark.parametrize(
    ("lang", "post"),
    [
        ("zh-hans", "我们昨天整个晚上都在讨论这本新书的内容"),
        ("zh-hant", "我們昨天整個晚上都在討論這本新書的內容"),
        ("nb", "Jeg har ikke lest boken ennå, men jeg gleder meg veldig til å begynne på den"),
    ],
)
def test_a_language_may_go_by_the_code_that_stanza_gives_it(lang, post):
    assert keep_language([post, "We talked about the new book for the whole evening"], lang) == [post]
