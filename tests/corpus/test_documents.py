import gzip
from collections import Counter

import pandas as pd
import pytest

from synprofile.corpus.documents import documents_of, read_dated, read_documents
from synprofile.corpus.labels.dates import year_of
from synprofile.corpus.options import ReadOptions
from synprofile.errors import Failure, SynprofileError


@pytest.fixture
def dated(write, tmp_path):
    def dated(table):
        write("docs/a.txt", "one")
        write("docs/b.txt", "two")
        documents = read_dated(tmp_path / "docs", write("docs/labels.txt", table))
        return [(document.period, document.year) for document in documents]

    return dated


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("a.txt\tClass1\nb.txt\tClass2", [("Class1", None), ("Class2", None)]),
        ("a.txt\t1901\tEarly\t1901-1905\nb.txt\t1950\tLate\t1946-1950", [("Early", 1901), ("Late", 1950)]),
        ("a.txt\t1901\t1901-1905\nb.txt\t1950\t1946-1950", [(None, 1901), (None, 1950)]),
        ("a.txt\t1901-1905\nb.txt\t1946 – 1950", [("1901-1905", None), ("1946-1950", None)]),
        ("a.txt\t1901-05\nb.txt\t1914-18", [("1901-05", None), ("1914-18", None)]),
        ("a\t1920s\nB.TXT\tpost-1945", [("1920s", None), ("post-1945", None)]),
        (
            "\ufeffLetters\n\nDate;File Name;Sender\n01/02/1924;a;Ann\n;;\n1950.0;b;",
            [(None, 1924), (None, 1950)],
        ),
        ("file,period\na.txt,1900\nb.txt,", [("1900", None), (None, None)]),
        ("file,secolo\ndocs/a.txt,Ottocento\nb.txt,ottocento", [("Ottocento", None)] * 2),
        ("file,year\nb.txt,1999", [(None, None), (None, 1999)]),
    ],
)
def test_label_tables(table, expected, dated):
    assert dated(table) == expected


@pytest.mark.parametrize(
    "label",
    ["1924", "1924-01-31", "1924/1/31", "31.01.1924", "1/31/1924", "31 Jan 1924", "January 31, 1924"]
    + ["31 de enero de 1924", "1924-01-31 00:00:00", "1924-01-31T10:00:00Z", "19240131", "1.924", "１９２４"],
)
def test_a_date_gives_its_year(label):
    assert year_of(label) == 1924


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("a.txt\tx\nc.txt\ty", "line 2: no file 'c.txt'"),
        ("a.txt\tx\na\ty", "lines 1 and 2 both label 'a.txt'"),
        ("file,date\na,01/02/24\nb,03/04/25", "line 2: '01/02/24' has no clear year"),
        ("file,date\na,45322\nb,45323", "line 2: '45322' has no clear year"),
        ("file,year\na,1924\nb,about 1930", "line 3: 'about 1930' has no clear year"),
        ("file,sender,place\na,Ann,Rome", "one named period, year or date"),
        ("file,year\na,\nb,", "no document has a label"),
    ],
)
def test_bad_label_tables(table, cause, dated):
    with pytest.raises(SynprofileError, match=f"labels.txt: .*{cause}"):
        dated(table)


def test_a_folder_a_period(write, tmp_path):
    for name in ["early/a.txt", "early/b.txt", "1950/a.txt", "1950/.hidden.txt", "README.txt"]:
        write(name, "text")
    assert [(document.id, document.period, document.year) for document in read_dated(tmp_path)] == [
        ("1950/a.txt", "1950", 1950),
        ("early/a.txt", "early", None),
        ("b.txt", "early", None),
    ]


def test_text_is_unchanged_but_for_bom_and_line_ends(write):
    [document] = read_documents(write("a.txt", "\ufeff  RT @a &amp;\xa0e\u0301\r\n\r\nend \r"))
    assert (document.id, document.text) == ("a.txt", "  RT @a &amp;\xa0e\u0301\n\nend \n")


def test_an_empty_document_stops_training_but_not_a_batch(write, tmp_path):
    empty = write("early/a.txt", " \n")
    write("early/b.txt", "text")
    failure, document = read_documents(tmp_path)
    assert (failure, document.id) == (Failure(str(empty), "the document is empty"), "b.txt")
    with pytest.raises(SynprofileError, match="a.txt: the document is empty"):
        read_dated(tmp_path)


def test_the_invented_collection(root):
    documents = read_dated(root / "data/documents/dated", root / "data/documents/labels.tsv")
    assert list(Counter(document.period for document in documents).values()) == [8, 8, 8]
    assert all(d.period[:4] <= str(d.year) <= d.period[5:] for d in documents)


def test_dadoeval_training_set(corpora):
    documents = read_dated(corpora / "dadoeval/train", corpora / "dadoeval/train.tsv")
    assert len(documents) == 2210
    assert {document.period for document in documents} == {f"Class{number}" for number in range(1, 6)}


SPEECHES = "id,year,author,text,party\na,1901,Ann,one,red\nb,1950,ANN,two,blue\n"


def facts(documents):
    return [(d.id, d.text, d.year, d.author, d.columns) for d in documents]


def test_a_table_is_a_collection_in_any_form(write):
    path = write("speeches.csv", SPEECHES)
    frame = pd.read_csv(path)
    forms = [path, write("packed/speeches.csv.gz", gzip.compress(SPEECHES.encode())).parent]
    forms += [frame, frame.set_index("id"), write("s.jsonl", frame.to_json(orient="records", lines=True))]
    forms.append(write("excel.txt", SPEECHES.replace(",", "\t")))
    for form in forms:
        assert facts(documents_of(form, options=ReadOptions(keep=("Party",)))) == [
            ("a", "one", 1901, "Ann", {"Party": "red"}),
            ("b", "two", 1950, "Ann", {"Party": "blue"}),
        ]


def test_a_cell_may_hold_a_book(write):
    [document] = documents_of(write("a.csv", f'text\n"{"word, " * 100_000}"'))
    assert (document.id, len(document.text)) == ("1", 599_999)


def test_texts_by_name_take_labels_and_authors_from_a_table(write):
    labels = write("labels.csv", "file,author,year\na,Ann,1901\n")
    for texts in ({"a": "one", "b": "two"}, pd.Series({"a": "one", "b": "two"})):
        assert facts(documents_of(texts, labels)) == [
            ("a", "one", 1901, "Ann", {}),
            ("b", "two", None, None, {}),
        ]
    document, failure = documents_of(["one", None])
    assert (document.text, failure.cause) == ("one", "the document is empty")


def test_a_table_without_the_column_lists_its_own(write):
    with pytest.raises(SynprofileError, match="no text column .*year, words"):
        documents_of(write("a.csv", "year,words\n1901,one"))
    with pytest.raises(SynprofileError, match="no column 'age'; its columns are id, year"):
        documents_of(write("a.csv", SPEECHES), options=ReadOptions(keep=("age",)))
