import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from synprofile.parsing import cache, load_parser
from synprofile.parsing.cache import CachedParser, cache_size, clear_cache
from synprofile.parsing.trees import Word, build_trees


class Counting:
    """Hangs each word on the one before, and counts its calls."""

    morphology = None

    def __init__(self, name="chain"):
        self.name, self.calls = name, 0

    def parse(self, texts):
        self.calls += 1
        return build_trees([[[Word(w, w, 1, i, 2) for i, w in enumerate(text.split())]] for text in texts])


def entries(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_a_second_run_does_not_parse(rows):
    inner, texts = Counting(), ["a b 😀", "c \ud83d"]
    first, second = (CachedParser(inner).parse(texts) for _ in range(2))
    assert rows(first) == rows(second)
    assert inner.calls == 1


def test_given_words_are_kept_too():
    inner = Counting()
    inner.parse_words = lambda sentences: inner.parse(map(" ".join, sentences))
    for sentences in ([["a", "b"]], [("a", "b")], [["a"], ["b"]]):
        assert len(CachedParser(inner).parse_words(sentences).texts) == len(sentences) + 1
    assert inner.calls == 2


def test_the_key_is_the_texts_and_the_parser():
    one, other = Counting("one"), Counting("other")
    for texts in (["a b"], ["a", "b"], ["a\nb"], []):
        CachedParser(one).parse(texts)
        CachedParser(other).parse(texts)
    assert one.calls == other.calls == 4


def test_only_a_parser_that_is_asked_to_leaves_anything(cache_folder, rows, tweets):
    plain = load_parser("bundled", "en").parse(tweets["en"])
    assert list(cache_folder.iterdir()) == []
    for _ in range(2):
        assert rows(load_parser("bundled", "en", cache=True).parse(tweets["en"])) == rows(plain)
    assert len(entries(cache_folder)) == 1


def test_trees_with_and_without_morphology_are_kept_apart(rows, tweets):
    for morphology in (False, True, False, True):
        cached = load_parser("bundled", "en", cache=True, morphology=morphology).parse(tweets["en"])
        assert (cached.feats is not None) == (cached.deprel is not None) == morphology
        assert rows(cached) == rows(load_parser("bundled", "en", morphology=morphology).parse(tweets["en"]))


@pytest.mark.skipif(os.name != "posix", reason="POSIX permissions")
def test_entries_are_private(cache_folder):
    CachedParser(Counting()).parse(["a"])
    assert {stat.S_IMODE(path.stat().st_mode) for path in cache_folder.rglob("*")} == {0o700, 0o600}


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-5], lambda b: b[:20] + bytes([b[20] ^ 1]) + b[21:]]
)
def test_a_damaged_entry_is_parsed_again_and_mended(cache_folder, rows, damage):
    inner = Counting()
    parser = CachedParser(inner)
    expected = rows(parser.parse(["a b c"]))
    (entry,) = entries(cache_folder)
    entry.write_bytes(damage(entry.read_bytes()))
    assert rows(parser.parse(["a b c"])) == rows(parser.parse(["a b c"])) == expected
    assert inner.calls == 2


def test_a_cache_that_cannot_be_written_breaks_nothing(tmp_path, monkeypatch):
    (tmp_path / "file").write_text("in the way")
    monkeypatch.setenv("SYNPROFILE_CACHE", str(tmp_path / "file"))
    assert len(CachedParser(Counting()).parse(["a b"])) == 2
    assert cache_size() == clear_cache() == 0


def test_the_cache_is_bounded_and_keeps_the_newest(cache_folder, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 256 * 100)
    inner = Counting()
    for number in range(700):
        CachedParser(inner).parse([f"text {number}"])
    assert 0 < cache_size() <= cache.MAX_BYTES
    assert len(entries(cache_folder)) < 700
    CachedParser(inner).parse(["text 699"])
    assert inner.calls == 700


def test_clearing_takes_only_our_files_with_those_of_killed_runs(cache_folder):
    CachedParser(Counting()).parse(["a"])
    (entry,) = entries(cache_folder)
    entry.with_suffix(".x1_y.part").write_bytes(b"half")
    theirs = {cache_folder / "notes.txt", entry.with_name("notes.trees")}
    for path in theirs:
        path.write_text("mine")
    size = cache_size()
    assert size == entry.stat().st_size + 4
    assert clear_cache() == size
    assert set(entries(cache_folder)) == theirs


def test_runs_that_write_and_clear_at_once_get_the_right_trees(rows):
    def run(number):
        if number % 40 == 0:
            clear_cache()
        texts = [f"text {number % 3}"]
        return rows(CachedParser(Counting()).parse(texts)) == rows(Counting().parse(texts))

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(run, range(200)))
