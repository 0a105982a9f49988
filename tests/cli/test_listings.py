import csv
import io

from hypothesis import given
from hypothesis import strategies as st

from synprofile.reports.spreadsheets import as_text, write_counts

ROWS = "The DET 3 det|old ADJ 3 amod|dog NOUN 4 nsubj|chased VERB 0 root|"
ROWS += "a DET 6 det|cat NOUN 4 obj|= PUNCT 4 punct"
CONLLU = "".join(
    f"{n}\t{word}\t{word.lower()}\t{tag}\t_\t_\t{head}\t{rel}\t_\t_\n"
    for n, (word, tag, head, rel) in enumerate(map(str.split, ROWS.split("|")), 1)
)


def test_ngrams_of_parsed_input(run, tmp_path):
    (tmp_path / "dog.conllu").write_text(CONLLU)
    header, *rows = csv.reader(io.StringIO(run("ngrams", tmp_path / "dog.conllu", "--lang", "en").out))
    assert header == ["author", "type", "size", "ngram", "count"]
    assert ["dog", "pos", "3", "VERB[NOUN[DET]]", "2"] in rows
    assert ["dog", "word", "4", "chased[dog[The],cat]", "1"] in rows
    assert sum(int(row[4]) for row in rows) == 10 * (7 + 8 + 7)


def test_parse_keeps_the_tokens_of_conllu(run, tmp_path):
    (tmp_path / "dog.conllu").write_text(CONLLU.replace("old", "rock'n'roll's"))
    lines = run("parse", tmp_path / "dog.conllu", "--lang", "en").out.strip().splitlines()
    assert [line.split("\t")[1] for line in lines[1:]][:3] == ["The", "rock'n'roll's", "dog"]


def test_parse_finds_the_language_and_splits_clitics(run, tmp_path):
    (tmp_path / "es.txt").write_text("Los vecinos dicen que mañana vamos a invadirlos")
    rows = [line.split("\t") for line in run("parse", tmp_path / "es.txt").out.splitlines() if "\t" in line]
    assert [row[1] for row in rows[-2:]] == ["invadir", "los"]


@given(st.text("=+-@' \ta1"))
def test_no_cell_can_be_a_formula(cell):
    assert not as_text(cell).lstrip(" ").startswith(("=", "+", "-", "@", "\t"))
    assert as_text(cell) in (cell, f"'{cell}")


@given(st.text('=,"\ra', min_size=1), st.lists(st.text("=',\"\n\r a")))
def test_counted_rows_read_back(author, texts):
    file = io.StringIO(newline="")
    write_counts([author, 3], texts, [7] * len(texts), file)
    file.seek(0)
    assert list(csv.reader(file)) == [[as_text(author), "3", as_text(text), "7"] for text in texts]
