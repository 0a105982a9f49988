"""What `parse` writes reads back as the same authors and posts."""

import io
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synprofile.corpus.author import Author
from synprofile.corpus.posts import clean
from synprofile.corpus.sources import read_authors
from synprofile.errors import Failure, SynprofileError
from synprofile.parsing import BUNDLED_LANGUAGES
from synprofile.parsing.conllu import read_conllu
from synprofile.reports.listings import conllu
from synprofile.text.normalise import clean as plain

PIECES = (
    "can’t del al dell'anno dándoselo “so” a . ! ... , # @bob http://t.co/a_b ❤️ 👨‍👩‍👧 | \\n _".split()  # noqa: SIM905
)
PIECES += [" ", " ", " ", "  ", "\n", "\n\n", "\t", "\u3000", "\u2028", "\u200b", "\ufe0f", "\U000e0041"]
PIECES += ["می\u200cروم", "\u200c", "e\u200b\u0301"]
posts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map(
    lambda pieces: clean("a" + "".join(pieces))
)


def sentence(word, *comments, head=0):
    return "".join(f"# {c}\n" for c in comments) + f"1\t{word}\t_\tX\t_\t_\t{head}\troot\t_\t_\n\n"


def read(folder, text, name="all"):
    path = folder / f"{name}.conllu"
    path.write_bytes(text.encode())
    return list(read_authors([path]))


@given(st.lists(posts, min_size=1, max_size=3), st.sampled_from(BUNDLED_LANGUAGES))
def test_posts_come_back_as_written(tmp_path_factory, texts, lang):
    written = conllu(Author("Ann Lee", texts, 3, lang), lang, "bundled", False)
    [author] = read(tmp_path_factory.getbasetemp(), written)
    assert (author.id, author.posts, author.reposts, author.lang) == ("Ann Lee", texts, 3, lang)
    assert len(read_conllu(author.conllu, author.source).texts) == len(texts) + 1


@pytest.mark.parametrize("before", [79, 80])
def test_a_long_sentence_may_be_cut_inside_a_token(tmp_path, before):
    post = "casa " * before + "del mar"
    [author] = read(tmp_path, conllu(Author("a", [post]), "es", "bundled", False))
    assert author.posts == [post]


def test_tokens_are_ranges_and_keep_their_own_characters():
    post = "I can’t\u200b, “Bob”\nhonestly"
    written = conllu(Author("a", [post]), "en", "bundled", False)
    assert "\n# text = I can’t\u200b, “Bob” honestly\n" in written
    rows = [line.split("\t") for line in written.split("\n") if "\t" in line]
    assert [(row[0], plain(row[1]), row[9]) for row in rows[1:4]] == [
        ("2-3", "can't", "SpaceAfter=No"),
        ("2", "ca", "_"),
        ("3", "n't", "_"),
    ]
    assert (rows[-2][1], rows[-2][9]) == ("”", "SpacesAfter=\\n")


def test_two_files_come_back_as_two_authors_also_when_parsed_again(run, root, tmp_path):
    paths = [root / "data" / "sample" / f"sample-{lang}-1.xml" for lang in ("en", "it")]
    first = run("parse", *paths, "-j", "1").out
    expected = [(author.id, author.posts, author.lang) for author in read_authors(paths)]
    assert [(author.id, author.posts, author.lang) for author in read(tmp_path, first)] == expected
    again = run("parse", tmp_path / "all.conllu", "-j", "1").out
    assert [(author.id, author.posts, author.lang) for author in read(tmp_path, again)] == expected


def test_files_without_document_ids_are_not_merged(run, tmp_path):
    (tmp_path / "ann.conllu").write_text(sentence("one"))
    (tmp_path / "bob.conllu").write_text(sentence("two", "newdoc"))
    written = run("parse", tmp_path, "--lang", "en", "-j", "1").out
    assert [(a.id, a.posts) for a in read(tmp_path, written)] == [("ann", ["one"]), ("bob", ["two"])]


def test_documents_are_authors_and_paragraphs_are_posts(tmp_path):
    text = sentence("a") + sentence("b")
    text += sentence("c", "newdoc id = ann", "newpar") + sentence("d") + sentence("e", "newpar id = 2")
    text += "# newdoc\n\n" + sentence("f") + sentence("g", "newdoc id = ann") + sentence("h")
    authors = read(tmp_path, text.replace("\n", "\r\n"))
    assert [(author.id, author.posts) for author in authors] == [
        ("all-1", ["a", "b"]),
        ("ann", ["c d", "e", "g", "h"]),
        ("all-3", ["f"]),
    ]
    assert read_conllu(authors[1].conllu, "").texts.tolist() == [0, 2, 3, 4, 5]


def test_a_bad_document_stops_no_other_and_names_its_line_in_the_file(tmp_path):
    text = sentence("a", "newdoc id = ann") + "# newdoc id = bob\n1 b\n\n" + sentence("c", "newdoc id = cy")
    ann, bob, cy = read(tmp_path, text + sentence("d", head=7))
    assert isinstance(bob, Failure) and "line 5 " in bob.cause
    assert len(read_conllu(ann.conllu, ann.source)) == 1
    with pytest.raises(SynprofileError, match="all.conllu.*: line 10: the head '7'"):
        read_conllu(cy.conllu, cy.source)


def test_lines_end_in_a_line_feed_where_the_system_would_write_crlf(run, tmp_path, monkeypatch):
    (tmp_path / "ann.txt").write_text("Dogs bark")
    output = io.TextIOWrapper(io.BytesIO(), newline="\r\n")
    monkeypatch.setattr(sys, "stdout", output)
    run("parse", tmp_path / "ann.txt", "--lang", "en")
    assert output.buffer.getvalue().startswith(b"# newdoc id = ann\n# newpar\n")
