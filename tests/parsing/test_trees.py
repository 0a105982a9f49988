from hypothesis import given
from hypothesis import strategies as st

from synprofile.parsing.trees import Word, build_trees

strings = st.text("abc", min_size=1, max_size=2)
words = st.builds(Word, strings, strings, st.integers(0, 9), st.just(0), st.integers(0, 9), strings, strings)
texts = st.lists(st.lists(st.lists(words, min_size=1, max_size=3), max_size=2), min_size=1, max_size=5)


@given(texts, st.booleans(), st.data())
def test_a_selection_has_the_chosen_texts_and_no_other_strings(rows, texts, morphology, data):
    trees = build_trees(texts, morphology)
    ends = st.integers(0, len(texts))
    chosen = data.draw(st.lists(st.integers(0, len(texts) - 1)) | st.builds(range, ends, ends))
    part, expected = trees.select(chosen), build_trees([texts[place] for place in chosen], morphology)
    assert rows(part) == rows(expected)
    assert sorted(part.strings) == sorted(expected.strings)
