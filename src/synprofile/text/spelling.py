"""Language data for the tokeniser: abbreviations, contractions and clitics, as UD treebanks split them."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Spelling:
    """How one language's written tokens become syntactic words. Everything is in lower case."""

    abbreviations: frozenset[str] = frozenset()
    """Words whose full stop is part of them and ends no sentence."""
    contractions: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Tokens that stand for several words."""
    clitics: tuple[str, ...] = ()
    """Patterns for a whole token, whose groups are its words."""
    whole: str = "(?!)"
    """A pattern for the tokens that only look as if they had clitics."""
    apostrophe_forms: str = "(?!)"
    """A pattern for words that begin or end with an apostrophe."""
    elides: bool = False
    """Whether an apostrophe inside a token ends a word, as in `l'anno`."""
    splits_hyphens: bool = False
    """Whether `well-known` is three words."""
    prefixes: frozenset[str] = frozenset()
    """First parts that keep their hyphen even so."""
    stress_marks: bool = False
    """Whether clitics add an accent that their host doesn't have alone, as in `dándole`."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _splits(text: str) -> dict[str, tuple[str, ...]]:
    """Entries are `gon+na`, or `del=de+el` where the words don't spell the token."""
    entries = (entry.rpartition("=") for entry in text.split())
    return {token or words.replace("+", ""): tuple(words.split("+")) for token, _, words in entries}


def _any_of(text: str) -> str:
    return "|".join(text.split())


ENGLISH = Spelling(
    abbreviations=_words(
        """mr mrs ms dr prof st jr sr vs etc inc corp ltd dept gov sen rep gen lt sgt capt rev mt ft feat
        approx jan feb apr aug sept oct nov dec ave blvd vol fig"""
    ),
    contractions=_splits(
        """can+not gon+na wan+na got+ta out+ta lem+me gim+me i+m i+ve do+nt does+nt did+nt ca+nt wo+nt is+nt
        are+nt was+nt were+nt ai+nt has+nt have+nt had+nt could+nt would+nt should+nt you+re you+ve you+ll
        they+re they+ve that+s what+s there+s he+s she+s"""
    ),
    clitics=(r"(.+?)(n't)('ve)?", r"(.+?)('(?:s|m|d|ll|re|ve))('ve)?"),
    apostrophe_forms=r"'(?:s|em|til|cause|bout|\d0s)",
    splits_hyphens=True,
    prefixes=_words(
        "anti bi co counter de e ex inter mid mis multi non post pre pro re semi sub t un vice x"
    ),
)

_ES_OBJECT = "l[oae]s?"
_ES_CLITICS = f"(?=.)(me|te|se|nos)?({_ES_OBJECT})?"
SPANISH = Spelling(
    abbreviations=_words(
        "sr sra srta sres dr dra lic ing prof ud uds etc av avda pág núm art gral pdte dto vs ee"
    ),
    contractions=_splits(
        """del=de+el al=a+el di+me di+le di+les di+lo di+nos da+me da+le da+les da+nos haz+me haz+lo haz+le
        haz+te pon+me pon+te pon+lo pon+le ve+te ten+lo dímelo=di+me+lo dámelo=da+me+lo vámonos=vamos+nos"""
    ),
    clitics=(
        rf"(\w*[aeiáéí]r){_ES_CLITICS}",
        rf"(\w*(?:[aá]|i[eé]|y[eé])ndo){_ES_CLITICS}",
        rf"(\w*[áéíóú][^\Waeiou]+u?[ae])(?=.)(me|te|se|nos)?({_ES_OBJECT})?",
    ),
    whole=_any_of(
        r"""\w*[iu]er(?:te|me|nos|se|l[oae]s?) \w*(?<!ocu)(?<!cul)(?<!esca)parte
        (?:ar|er|car|mar|char|per|mer|bir|mir|fir|confir|afir|reafir|desar|alar|iner|par|ear)\w{2,3}
        (?:mod|int|ext|et|cuad|alt|pat|mat|frat|inf|av)ernos descarte baluarte estandarte duarte ugarte
        encarte inserte oferte alerte converse universe reverse disperse escándalos? vándalos? sándalo
        pétalos? búfalos? \w*céfalos? intérprete órganos huérfanos plátanos rábanos tímpanos fenómenos
        \w*ógenos diáfanos zánganos sótanos cábalas? anómal[oa]s? ángel(?:es|a|o) cárceles
        c(?:u?[aá]r|óc)teles túneles aristóteles zócalos? médanos pésame arévalo zárate
        iriarte karla carmelo"""
    ),
    stress_marks=True,
)

_IT_CLITICS = "(?:(me|te|se|ce|ve|glie)(l[oaie]|ne)|(l[oaie]|[mtscv]i|ne|gli))"
_IT_ARTICLES = {"l": "il", "llo": "lo", "lla": "la", "ll'": "l'", "i": "i", "gli": "gli", "lle": "le"}
_IT_PREPOSITIONS = {"de": "di", "a": "a", "da": "da", "ne": "in", "su": "su"}
ITALIAN = Spelling(
    abbreviations=_words(
        "sig sigg dott prof avv ing on sen mons ecc art artt pag pagg cfr gen dr vs vol cap rag"
    ),
    contractions={
        stem + ending: (preposition, article)
        for stem, preposition in _IT_PREPOSITIONS.items()
        for ending, article in _IT_ARTICLES.items()
    }
    | _splits(
        """col=con+il coi=con+i glie+lo glie+la glie+li glie+le glie+ne dimmi=di+mi dammi=da+mi fammi=fa+mi
        dillo=di+lo fallo=fa+lo dacci=da+ci facci=fa+ci vattene=va+te+ne segui+mi segui+ci scusa+mi credi+mi
        lascia+mi guarda+mi aiuta+mi ricorda+ti ecco+mi ecco+ci ecco+lo ecco+la ecco+li ecco+le por+si"""
    ),
    clitics=(
        rf"(\w{{2,}}[aei]r|far|dar|dir|star|\w*(?:por|dur)){_IT_CLITICS}",
        rf"(\w+[ae]ndo){_IT_CLITICS}",
        r"(\w+[aei]te|\w+iamo)(?:(me|ce|ve|glie)(l[oaie]|ne)|(l[oaie]|[mcv]i|gli))",
    ),
    whole=_any_of(
        r"""\w*(?:div|univ|perv|attrav|avv|conv|controv|trav|inv|emers|imm|somm|disp|sc|app|comp|sp)[ae]rsi
        \w*emersi \w*(?:ap|cop|esp|off|inc|conc|des|ins|rep|avv|div|conv|sov|rob|alb|umb|lamb|ref)erti
        \w*(?:int|est|mod|et|odi|alt|mat|pat|frat|cav|lant|tav|gov)erne
        \w*(?:qu|rep|comp|inf|sc|rip|controp)arti \w*(?:all|gend|risp|dis)armi \w*(?:conf|inf|sch|aff)ermi
        \w*(?:oss|cons|ris|pres)ervi \w*(?:comm|qu)erci \w*(?:gianc|pierc|montec|sp|rip|ch|sb)[ae]rl[oaie]
        \w*(?:cand|mand|cond)ol[oaie] pendol[oi] anatemi
        \w*porti concerne cisterne arrivederci ghiandol[ae] mirandola amendola"""
    ),
    apostrophe_forms=_any_of(
        r"""(?:l|c|d|un|dov|cos|com|anch|quest|quell|senz|(?:de|a|da|ne|su)ll)' '\d\d
        (?:po|e|ne|se|si|li|la|fa|di|va|piu|gia|cosi|puo|pero|cio|cioe|\w+che|\w+(?:ita|tta|lta|[aei]r[ao]))'"""
    ),
    elides=True,
)

DUTCH = Spelling(
    abbreviations=_words(
        "dhr mevr mw mr dr drs ir prof ds bijv bv enz etc nr ca blz jl st vs evt incl excl ong"
    ),
    apostrophe_forms=r"'(?:s|t|n|k|m|r|ns|\d\d)",
)

SPELLINGS = {"en": ENGLISH, "es": SPANISH, "it": ITALIAN, "nl": DUTCH}
