"""Italian."""

from synprofile.lang.rules import Language, any_of, splits, words

_CLITICS = "(?:(me|te|se|ce|ve|glie)(l[oaie]|ne)|(l[oaie]|[mtscv]i|ne|gli))"
_ARTICLES = {"l": "il", "llo": "lo", "lla": "la", "ll'": "l'", "i": "i", "gli": "gli", "lle": "le"}
_PREPOSITIONS = {"de": "di", "a": "a", "da": "da", "ne": "in", "su": "su"}
ITALIAN = Language(
    abbreviations=words(
        "sig sigg dott prof avv ing on sen mons ecc art artt pag pagg cfr gen dr vs vol cap rag"
    ),
    contractions={
        stem + ending: (preposition, article)
        for stem, preposition in _PREPOSITIONS.items()
        for ending, article in _ARTICLES.items()
    }
    | splits(
        """col=con+il coi=con+i glie+lo glie+la glie+li glie+le glie+ne dimmi=di+mi dammi=da+mi fammi=fa+mi
        dillo=di+lo fallo=fa+lo dacci=da+ci facci=fa+ci vattene=va+te+ne segui+mi segui+ci scusa+mi credi+mi
        lascia+mi guarda+mi aiuta+mi ricorda+ti ecco+mi ecco+ci ecco+lo ecco+la ecco+li ecco+le por+si"""
    ),
    clitics=(
        rf"(\w{{2,}}[aei]r|far|dar|dir|star|\w*(?:por|dur)){_CLITICS}",
        rf"(\w+[ae]ndo){_CLITICS}",
        r"(\w+[aei]te|\w+iamo)(?:(me|ce|ve|glie)(l[oaie]|ne)|(l[oaie]|[mcv]i|gli))",
    ),
    whole=any_of(
        r"""\w*(?:div|univ|perv|attrav|avv|conv|controv|trav|inv|emers|imm|somm|disp|sc|app|comp|sp)[ae]rsi
        \w*emersi \w*(?:ap|cop|esp|off|inc|conc|des|ins|rep|avv|div|conv|sov|rob|alb|umb|lamb|ref)erti
        \w*(?:int|est|mod|et|odi|alt|mat|pat|frat|cav|lant|tav|gov)erne
        \w*(?:qu|rep|comp|inf|sc|rip|controp)arti \w*(?:all|gend|risp|dis)armi \w*(?:conf|inf|sch|aff)ermi
        \w*(?:oss|cons|ris|pres)ervi \w*(?:comm|qu)erci \w*(?:gianc|pierc|montec|sp|rip|ch|sb)[ae]rl[oaie]
        \w*(?:cand|mand|cond)ol[oaie] pendol[oi] anatemi
        \w*porti concerne cisterne arrivederci ghiandol[ae] mirandola amendola"""
    ),
    apostrophe_forms=any_of(
        r"""(?:l|c|d|un|dov|cos|com|anch|quest|quell|senz|(?:de|a|da|ne|su)ll)' '\d\d
        (?:po|e|ne|se|si|li|la|fa|di|va|piu|gia|cosi|puo|pero|cio|cioe|\w+che|\w+(?:ita|tta|lta|[aei]r[ao]))'"""
    ),
    elides=True,
    i_am=words("sono son ero sarò sarei fossi sto sento sentivo resto rimango"),
)
