import tempfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synprofile.corpus.labels.corpora import read_corpus
from synprofile.corpus.labels.truth import read_truth
from synprofile.corpus.predictions import read_predictions
from synprofile.errors import SynprofileError

TRAITS = {"extroverted": 0.1, "stable": -0.2, "agreeable": 0.0, "conscientious": 0.5, "open": 1.0}


@pytest.fixture
def labels(write, tmp_path):
    def labels(name, content):
        for id in "abc":
            write(f"{id}.xml", "<author><document>hello</document></author>")
        write(name, content)
        return [author.labels for author in read_corpus([tmp_path])]

    return labels


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a:::FEMALE:::65-xx", {"gender": "female", "age_group": "65-xx"}),
        ("a:::M:::50-XX:::0.1:::-0.2:::0.0:::0.5:::1", {"gender": "male", "age_group": "50-xx", **TRAITS}),
        ("a:::f:::XX-XX:::0.1:::-0.2:::0.0:::0.5:::1", {"gender": "female", **TRAITS}),
        ("a;f;XX-XX;0,1;-0,2;0;0,5;1", {"gender": "female", **TRAITS}),
        ("a:::male:::great britain", {"gender": "male", "variety": "great britain"}),
        ("a;female;peru", {"gender": "female", "variety": "peru"}),
        ("\ufeffMy corpus\r\n\r\na:::female\r\n", {"gender": "female"}),
        ("a:::bot:::bot", {"type": "bot"}),
        ("a:::human:::male", {"type": "human", "gender": "male"}),
    ],
)
def test_pan_truth_files(line, expected, labels):
    assert labels("truth.txt", line) == [expected, {}, {}]


@pytest.mark.parametrize(
    "content",
    [
        "id,gender,age,party,score,smoker\na,F,18-24,Green,1.5,0\nb,male,,Green,n/a,1\nc,,,,-2,",
        "\ufeffSurvey\r\n\r\n ID ;Gender;Age Group;Party;SCORE;Smoker;\r\nA.xml;f;18–24;Green;1,5;0,0;\r\n"
        ";;;;;;\r\nb;M;XX-XX;green;#N/A;1;\r\nc;;;NA;−2\r\nTotal;;;;-0,5;1;\r\n",
        "smoker\tscore\tparty\tage\tgender\tid\tnotes\n0\t15e-1\tGreen\t18-24\tF\t@a\tsee mail\n"
        "1\t\tGreen\t\tM\tb\n\t-2\t\t\t\tc",
    ],
)
def test_own_tables_survive_spreadsheets(content, labels):
    assert labels("Truth.CSV", content) == [
        {"gender": "female", "age_group": "18-24", "party": "Green", "score": 1.5, "smoker": "0"}
        | ({} if "Age Group" in content else {"age": 21}),
        {"gender": "male", "party": "Green", "smoker": "1"},
        {"score": -2.0},
    ]


def test_a_workbook_labels_the_authors_of_one_table(write, tmp_path):
    write("posts.csv", "author,text\n101,one\n102,two\n103,three")
    book = openpyxl.Workbook()
    for row in [["id", "person", "age"], [101, "Ann", 31], [102, "ann", 32.5], [103, None, None]]:
        book.active.append(row)
    book.save(tmp_path / "truth.xlsx")
    assert [(author.id, author.person, author.labels) for author in read_corpus([tmp_path])] == [
        ("101", "ann", {"age": 31.0}),
        ("102", "ann", {"age": 32.5}),
        ("103", None, {}),
    ]


def test_ids_and_classes_match_across_unicode_forms(write, tmp_path):
    write("Jose\u0301.csv", "text\none")
    write("posts.csv", "user,text\nZo\u00eb,one\nzoe\u0308,two")
    write("truth.csv", "```csv\nid,party\njos\u00e9,Green\u00a0party\nZo\u00eb,Green party\n```")
    assert [(author.posts, author.labels) for author in read_corpus([tmp_path])] == [
        (["one"], {"party": "Green party"}),
        (["one", "two"], {"party": "Green party"}),
    ]


def test_beside_a_truth_table_each_text_file_is_an_author(write, tmp_path):
    write("a.txt", "one\ntwo")
    write("b.txt", "three")
    write("truth.txt", "a:::M\nb:::F")
    assert [author.posts for author in read_corpus([tmp_path])] == [["one", "two"], ["three"]]


def test_a_corpus_in_each_subfolder_and_the_pan18_layout(write, tmp_path):
    write("en/text/a.xml", "<author/>")
    write("en/en.txt", "a:::male")
    write("es/b.xml", "<author/>")
    write("es/truth.txt", "b:::female")
    assert [(author.id, author.labels, author.corpus) for author in read_corpus([tmp_path])] == [
        ("a", {"gender": "male"}, str(tmp_path / "en")),
        ("b", {"gender": "female"}, str(tmp_path / "es")),
    ]
    with pytest.raises(SynprofileError, match="duplicate author id 'b'"):
        read_corpus([tmp_path, tmp_path / "es"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a:::M\nzed:::F", "line 2: no file or posts for 'zed'"),
        ("a:::M\na:::F", "lines 1 and 2 both label 'a'"),
        ("a:::M:::18-24\nb:::F", "line 2 has 2 fields"),
        ("a:::M\nb:::X", "line 2: gender 'X'"),
        ("a:::M:::18-24:::high:::0:::0:::0:::0", "extroverted 'high' is not a number"),
        ("who,what\na,b", "no header with an id column"),
        ("id,score\na,1\nb,2\nc,about 3", "line 4: score 'about 3' is not a number"),
        ("id,score\na,1\nb,2\nc,inf", "line 4: score 'inf' is not a number"),
        ('id,score\na,"1,234"\nb,2', "line 2: score '1,234' could be"),
        ("id,score\n,points\na,1", "line 2 has no id"),
        ("id,x,X\na,1,2", "two columns named x"),
        ("id\na", "no label column"),
        ("id,score", "no rows"),
        ("", "empty"),
    ],
)
def test_bad_tables(content, cause, labels):
    with pytest.raises(SynprofileError, match=f"truth.txt: .*{cause}"):
        labels("truth.txt", content)


def test_no_truth_table_and_a_bad_author_file(write, tmp_path):
    write("a.xml", "<author/>")
    write("b.xml", "<author>")
    with pytest.raises(SynprofileError, match="no truth table"):
        read_corpus([tmp_path])
    write("truth.txt", "a:::M")
    with pytest.raises(SynprofileError, match="b.xml: malformed XML"):
        read_corpus([tmp_path])


@given(
    st.lists(st.integers(-(10**9), 10**9), max_size=6),
    st.sampled_from([".", ","]),
    st.sampled_from(["", "\xa0", "other mark"]),
    st.sampled_from([";", "\t"]),
)
def test_numbers_keep_their_value_in_any_locale(hundredths, decimal, thousands, separator):
    numbers = [number / 100 for number in [*hundredths, 250]]
    thousands = ".,".replace(decimal, "") if thousands == "other mark" else thousands
    cells = [f"{number:,.2f}".translate({ord("."): decimal, ord(","): thousands}) for number in numbers]
    lines = [f"id{separator}x", *(f"a{index}{separator}{cell}" for index, cell in enumerate(cells))]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "truth.csv"
        path.write_text("\n".join(lines), encoding="utf-8")
        assert [row.labels["x"] for row in read_truth(path)] == numbers


def test_pan15_training_set(corpora):
    authors = read_corpus([corpora / "pan15" / "train"])
    assert len(authors) == 324
    sizes = {(author.lang, len(author.labels)) for author in authors}
    assert sizes == {("en", 7), ("es", 7), ("it", 6), ("nl", 6)}


def test_predictions(write, tmp_path):
    write("1.xml", '<author id="a" type="twitter" lang="EN" gender="Male" age_group="50-XX" open="0" x="2"/>')
    write("b.xml", '<author type="bot" age_group="XX-XX" x="1.5" smoker="1"/>')
    write("notes.txt", "not a prediction")
    assert read_predictions(tmp_path) == {
        "a": ("en", {"gender": "male", "age_group": "50-xx", "open": 0.0, "x": 2.0}),
        "b": ("", {"type": "bot", "x": 1.5, "smoker": "1"}),
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<author id="a"/>', "duplicate author id 'a'.*a.xml"),
        ('<author open="0,3"/>', "open='0,3' is not a number"),
        ('<author open="nan"/>', "open='nan' is not a number"),
        ('<author gender="M"/>', "write male or female"),
        ('<author age_group="30"/>', "not a range"),
        ("<author><document/></author>", "holds posts"),
        ("<author", "malformed XML"),
    ],
)
def test_bad_predictions(content, cause, write, tmp_path):
    write("a.xml", '<author id="a"/>')
    write("b.xml", content)
    with pytest.raises(SynprofileError, match=f"b.xml: .*{cause}"):
        read_predictions(tmp_path)
