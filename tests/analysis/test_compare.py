import io
import json
import random

import numpy as np
import pandas as pd
import pytest

import synprofile
from synprofile import Author, Document, SynprofileError

PLAIN = ["dogs NOUN 2 nsubj|bark VERB 0 root", "rain NOUN 2 nsubj|fell VERB 0 root|today ADV 2 advmod"]
MARKED = "the DET 3 det|old ADJ 3 amod|mill NOUN 0 root"
OTHER = "oh INTJ 2 discourse|you PRON 0 root"


def conllu(sentences):
    return "".join(
        "".join(
            f"{n}\t{word}\t{word}\t{tag}\t_\t_\t{head}\t{rel}\t_\t_\n"
            for n, (word, tag, head, rel) in enumerate(map(str.split, sentence.split("|")), 1)
        )
        + "\n"
        for sentence in sentences
    )


def author(id, marked=0.1, other=0.1, count=60, **labels):
    chance = random.Random(id)
    sentences = chance.choices([*PLAIN, MARKED, OTHER], [0.4, 0.4, marked, other], k=count)
    return Author(id, sentences, conllu=conllu(sentences), source=id, labels=labels)


def findings(table):
    return table[(table.q < 0.05) & (table.folded_under == "")]


def test_two_planted_differences_are_two_findings():
    authors = [author(f"a{n}", 0.2, 0.02, side="a") for n in range(20)]
    authors += [author(f"b{n}", 0.02, 0.32, side="b") for n in range(20)]
    table = synprofile.compare(authors, "side")
    assert table[:2].equals(findings(table))
    by_name = table.set_index(table.type + ":" + table.ngram)
    assert dict(np.sign(by_name.effect[:2])) == {"pos:NOUN[ADJ]": -1, "pos:PRON[INTJ]": 1}
    assert by_name.folded_under["word:mill[the,old]"] == "pos:NOUN[ADJ]"
    assert by_name.folded_under["rel:root[discourse]"] == "pos:PRON[INTJ]"

    row, first = by_name.loc["word:mill[the,old]"], [s for a in authors[:20] for s in a.posts]
    assert row.rate_a == pytest.approx(1000 * first.count(MARKED) / sum(s.count("|") + 1 for s in first))
    assert row.share_b == np.mean([MARKED in a.posts for a in authors[20:]])
    assert row["count"] == sum(a.posts.count(MARKED) for a in authors)
    assert row.authors == sum(MARKED in a.posts for a in authors)
    assert row.effect == pytest.approx(np.log2(row.rate_b / row.rate_a), abs=0.05)
    assert row.low < row.effect < row.high < 0 and row.group == "b"
    pd.testing.assert_frame_equal(table, synprofile.compare(authors[::-1], "side"))


def test_chunks_do_not_change_the_counts(monkeypatch):
    authors = [author(str(n), 0.4 * (n % 2), side=n % 2) for n in range(30)]
    table = synprofile.compare(authors, "side", types=["word", "tags"])
    monkeypatch.setattr("synprofile.analysis.counting.CHUNK_WORDS", 70)
    pd.testing.assert_frame_equal(table, synprofile.compare(authors, "side", types=["word", "tags"]))
    assert set(table[table.type == "tags"].ngram) >= {"DET ADJ NOUN", "NOUN VERB"}
    assert "VERB NOUN" not in set(table.ngram)


def test_one_person_makes_no_difference():
    authors = [author(str(n), side="ab"[n % 2]) for n in range(40)]
    authors.append(author("prolific", 5, count=1200, side="a"))
    assert synprofile.compare(authors, "side").q.min() > 0.05
    assert synprofile.compare(authors, "side", unit="document").q.min() < 1e-9
    accounts = [author(f"account {n}", 5, side="a") for n in range(40)]
    assert synprofile.compare(authors + accounts, "side").q.min() < 0.05
    for account in accounts:
        account.person = "the same"
    assert synprofile.compare(authors + accounts, "side").q.min() > 0.05


def test_longer_posts_make_no_difference(invent):
    authors = []
    for n in range(30):
        tweets = invent.tweets(n, count=24)
        posts = ["\n".join(tweets[start : start + 6]) for start in range(0, 24, 6)] if n % 2 else tweets[:8]
        authors.append(Author(str(n), posts, labels={"side": "ab"[n % 2]}))
    assert synprofile.compare(authors, "side", types=["pos", "tags"], lang="en", jobs=1).q.min() > 0.05


def test_longer_sentences_are_pointed_out(run, tmp_path):
    for name, sentences in (("long", [MARKED] * 30), ("short", [OTHER] * 30)):
        (tmp_path / f"{name}.conllu").write_text(conllu(sentences))
    assert (
        "3.0 words in long and 2.0 in short"
        in run("compare", tmp_path, "--by", "file", "--unit", "document").out
    )


def test_the_group_that_stands_out_is_named(caplog):
    authors = [author(str(n), 0.4 if n % 3 == 1 else 0.05, code=float(n % 3)) for n in range(60)]
    table = synprofile.compare(
        [*authors, author("alone", code=7.0), author("gap", code=np.nan)], "code:class"
    )
    assert (table.group[0], table.ngram[0], table.effect[0] > 1) == ("1", "NOUN[ADJ]", True)
    assert [name for name in table if name.startswith("rate")] == ["rate_0", "rate_1", "rate_2"]
    assert "groups of under 5 authors: 7" in caplog.text and "left out 1 authors" in caplog.text


def test_a_number():
    authors = [author(str(age), 0.01 * 2 ** ((age - 20) / 15), age=float(age)) for age in range(20, 80)]
    row = synprofile.compare(authors, "age").iloc[0]
    assert (row.ngram, row.group) == ("NOUN[ADJ]", "age +17.3")
    assert row.low < 17.3 / 15 < row.high and row["rate_20 to 49"] < row["rate_50 to 79"]


def test_too_few_authors(run, tmp_path):
    for name, marked in (("news", 0.6), ("chat", 0.05)):
        (tmp_path / f"{name}.conllu").write_text(author(name, marked, count=200).conllu)
    refused = run("compare", tmp_path, "--by", "file")
    assert refused.code == 1 and "too few authors" in refused.err and "--unit document" in refused.err
    table = run("compare", tmp_path, "--by", "file", "--unit", "document", "--types", "word", "--sizes", "1")
    assert "one writer's habit" in table.out
    assert any(line.startswith("word:mill") and "more in news" in line for line in table.out.splitlines())


def test_the_documents_of_conllu_files_are_their_authors(run, tmp_path):
    for name, marked in (("news", 0.6), ("chat", 0.02)):
        documents = [f"# newdoc id = {name}{n}\n{author(f'{name}{n}', marked).conllu}" for n in range(12)]
        (tmp_path / f"{name}.conllu").write_text("".join(documents))
    table = synprofile.compare(tmp_path, "file", jobs=1)
    assert findings(table).rate_news[0] > 5 * table.rate_chat[0]


def test_a_truth_table_in_every_format(run, corpus):
    arguments = "compare", corpus, "--by", "Gender", "--types", "word", "--sizes", "2-3", "-j", 1, "--cache"
    assert "word:lovely[so]" in run(*arguments).out
    table = pd.read_csv(io.StringIO(run(*arguments, "--format", "csv").out), keep_default_na=False)
    assert {"lovely[so]", "solid[pretty]"} & set(findings(table).ngram)
    records = json.loads(run(*arguments, "--format", "json", "--top", 3).out)
    pd.testing.assert_frame_equal(pd.DataFrame(records), table[:3], check_dtype=False)
    assert "none differs by coin" in run(*arguments, "--by", "coin").out
    assert "the labels are gender, score, coin" in run(*arguments, "--by", "height").err


def test_a_column_of_the_posts(invent):
    rows = [
        (f"user{n}", tweet, forum, f"{2010 + n}-05-01")
        for n in range(24)
        for forum, habit in (("cats", "female"), ("Cats", "female"), ("cars", "male"), (None, "male"))
        for tweet in invent.tweets((n, forum).__repr__(), habit, count=8)
    ]
    posts = pd.DataFrame(rows, columns=["author", "text", "forum", "posted"])
    settings = {"types": "words", "sizes": 2, "lang": "en", "jobs": 1}
    table = synprofile.compare(posts, "forum", **settings).set_index("ngram")
    assert table.q["so lovely"] < 0.05 and table.rate_cars["so lovely"] == 0
    assert table["count"]["pretty solid"] == posts.text[posts.forum == "cars"].str.contains("solid").sum()
    assert "rate_2010 to 2021" in synprofile.compare(posts[::8], "posted", **settings)


def test_words_need_no_parser_and_labels_may_lie_apart(run, tmp_path):
    (tmp_path / "posts.csv").write_text(
        "author,text\n"
        + "".join(
            f"u{n},Wir gehen {['heute', 'morgen'][n % 2]} mit den Kindern in den Wald\n" * 5
            for n in range(24)
        )
    )
    (tmp_path / "who.csv").write_text("id,class\n" + "".join(f"u{n},c{[2, 10][n % 2]}\n" for n in range(24)))
    arguments = "compare", tmp_path / "posts.csv", "--by", "class", "--truth", tmp_path / "who.csv", "-j", 1
    printed = run(*arguments, "--types", "words", "--sizes", 1, "--format", "csv").out
    table = pd.read_csv(io.StringIO(printed), keep_default_na=False)
    assert set(findings(table).ngram) == {"heute", "morgen"} and table.group[0] == "c10"
    assert "no bundled parser for the language 'de'" in run(*arguments).err


def test_dated_documents(run, invent, tmp_path):
    texts = [". ".join(invent.tweets(n, ["male", "female"][n // 15], count=20)) for n in range(30)]
    for n, text in enumerate(texts):
        (folder := tmp_path / str(1900 + n // 15 * 50)).mkdir(exist_ok=True)
        (folder / f"{n}.txt").write_text(text)
    result = run("compare", tmp_path, "--by", "year", "--types", "words", "--sizes", 2, "-j", 1)
    assert "more in 1950" in result.out and "30 documents name no author" in result.err
    documents = [Document(str(n), text, year=1900 + n, author="ab"[n % 2]) for n, text in enumerate(texts)]
    with pytest.raises(SynprofileError, match="too few authors to compare: there are 2"):
        synprofile.compare(documents, "year")


def test_a_text_too_long_for_a_post_is_not_lost(tmp_path, monkeypatch):
    for module in ("corpus.posts", "analysis.writings"):
        monkeypatch.setattr(f"synprofile.{module}.MAX_CHARACTERS", 20)
    (tmp_path / "speeches.csv").write_text("author,text\nann,We built the old bridge.\nann,The old road.\n")
    assert len(synprofile.search(tmp_path / "speeches.csv", "word:old", lang="en")) == 2


def test_languages_are_not_mixed(invent, caplog):
    authors = [Author(str(n), invent.tweets(n, count=5), labels={"side": "ab"[n % 2]}) for n in range(12)]
    spanish = ["Los vecinos dicen que mañana vamos a la playa con los niños"]
    authors += [Author(f"es{n}", spanish, labels={"side": "a"}) for n in range(4)]
    table = synprofile.compare(authors, "side", types="word", sizes=1, jobs=1)
    assert "playa" not in set(table.ngram) and "leaving out 4 in other languages" in caplog.text


def test_a_bad_file_is_named_and_the_rest_compared(run, tmp_path):
    for n in range(12):
        (folder := tmp_path / "ab"[n % 2]).mkdir(exist_ok=True)
        (folder / f"{n}.conllu").write_text(author(str(n)).conllu.replace("NOUN", "NOUN" if n else "NN"))
    result = run("compare", tmp_path, "--by", "folder")
    assert result.code == 1 and "0.conllu" in result.err and "As few as 5 authors".lower() in result.out


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"types": ["tag"]}, "the types are word"),
        ({"sizes": (4, 2)}, "smallest and the largest"),
        ({"sizes": [2, 3, 5]}, "smallest and the largest"),
        ({"types": "pos/word", "sizes": 1}, "size of 2"),
        ({"min_authors": 99}, "lower --min-authors"),
        ({"unit": "token"}, "author or document"),
        ({"by": "same"}, "only the value 'x'"),
        ({"by": "three:number"}, "'a' is not a number"),
    ],
)
def test_mistakes_are_named(settings, message):
    authors = [author(str(n), side="ab"[n % 2], same="x", three="abc"[n % 3]) for n in range(10)]
    with pytest.raises(SynprofileError, match=message):
        synprofile.compare(authors, **{"by": "side"} | settings)
