"""English."""

from synprofile.lang.rules import Language, splits, words

ENGLISH = Language(
    abbreviations=words(
        """mr mrs ms dr prof st jr sr vs etc inc corp ltd dept gov sen rep gen lt sgt capt rev mt ft feat
        approx jan feb apr aug sept oct nov dec ave blvd vol fig"""
    ),
    contractions=splits(
        """can+not gon+na wan+na got+ta out+ta lem+me gim+me i+m i+ve do+nt does+nt did+nt ca+nt wo+nt is+nt
        are+nt was+nt were+nt ai+nt has+nt have+nt had+nt could+nt would+nt should+nt you+re you+ve you+ll
        they+re they+ve that+s what+s there+s he+s she+s"""
    ),
    clitics=(r"(.+?)(n't)('ve)?", r"(.+?)('(?:s|m|d|ll|re|ve))('ve)?"),
    apostrophe_forms=r"'(?:s|em|til|cause|bout|\d0s)",
    splits_hyphens=True,
    prefixes=words("anti bi co counter de e ex inter mid mis multi non post pre pro re semi sub t un vice x"),
)
