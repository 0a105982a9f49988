"""Dutch."""

from synprofile.lang.rules import Language, words

DUTCH = Language(
    abbreviations=words(
        "dhr mevr mw mr dr drs ir prof ds bijv bv enz etc nr ca blz jl st vs evt incl excl ong"
    ),
    apostrophe_forms=r"'(?:s|t|n|k|m|r|ns|\d\d)",
    neighbours=("af", "fy"),
)
