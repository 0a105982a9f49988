"""Spanish."""

from synprofile.lang.rules import Language, any_of, splits, words

_OBJECT = "l[oae]s?"
_CLITICS = f"(?=.)(me|te|se|nos)?({_OBJECT})?"
SPANISH = Language(
    abbreviations=words(
        "sr sra srta sres dr dra lic ing prof ud uds etc av avda pág núm art gral pdte dto vs ee"
    ),
    contractions=splits(
        """del=de+el al=a+el di+me di+le di+les di+lo di+nos da+me da+le da+les da+nos haz+me haz+lo haz+le
        haz+te pon+me pon+te pon+lo pon+le ve+te ten+lo dímelo=di+me+lo dámelo=da+me+lo vámonos=vamos+nos"""
    ),
    clitics=(
        rf"(\w*[aeiáéí]r){_CLITICS}",
        rf"(\w*(?:[aá]|i[eé]|y[eé])ndo){_CLITICS}",
        rf"(\w*[áéíóú][^\Waeiou]+u?[ae])(?=.)(me|te|se|nos)?({_OBJECT})?",
    ),
    whole=any_of(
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
    i_am=words("soy estoy toy fui estuve seré estaré siento sentí quedé quedo ando"),
    neighbours=("ca", "gl", "ast"),
)
