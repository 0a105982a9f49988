import csv
import shutil

import pytest

from synprofile import Author, Profiler
from synprofile.reports.pages import profile_page

MARKUP = "<img/src=x/onerror=document.title='ran'>"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("no Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    page, surprises = browser.new_page(), []
    page.on("pageerror", lambda error: surprises.append(error))
    page.on("request", lambda request: request.is_navigation_request() or surprises.append(request.url))
    yield lambda path: page.goto(path.as_uri()) and page
    assert not surprises
    assert page.title() != "ran"
    page.close()


def assert_adds_up(why):
    """Each column to its total, and the totals to the result, which is returned."""

    def numbers(part):
        return [float(text.replace("−", "-")) for text in part.locator(".weight").all_inner_texts()]

    start, *totals, result = numbers(why.locator(".sum"))
    assert start + sum(totals) == pytest.approx(result)
    for side, total in zip(why.locator(".words .side").all(), totals, strict=True):
        *lines, shown = numbers(side)
        assert sum(lines) == pytest.approx(shown) == total
    return result


def assert_fits(page):
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_cohort_page(run, invent, model, visit, tmp_path):
    people = [(MARKUP, "female", 5), ("b", "male", 10), ("c", "female", 0)]
    with (tmp_path / "in.csv").open("w", newline="") as file:
        rows = [[id, f"<b> {t}"] for id, gender, score in people for t in invent.tweets(id, gender, score)]
        csv.writer(file).writerows([["author", "text"], *rows])
    assert run("profile", tmp_path / "in.csv", "-m", model, "--report", tmp_path / "page.html").code == 0
    page = visit(tmp_path / "page.html")
    assert page.locator("img, b").count() == 0
    assert page.locator("#author-1 h2").inner_text() == MARKUP
    assert page.locator("h2", has_text="as a group").count() == 1
    assert page.locator("#lacking").inner_text().startswith("There is no evidence for coin")
    assert "no evidence" not in " ".join(page.locator("section, #authors").all_inner_texts())

    names = page.locator("#authors tbody td:first-child")
    page.get_by_role("button", name="score").click()
    assert names.all_inner_texts() == ["c", MARKUP, "b"]
    page.get_by_role("button", name="score").click()
    assert names.all_inner_texts() == ["b", MARKUP, "c"]

    page.locator("#author-1 summary").first.click()
    why = page.locator("#author-1 .why").first
    assert_adds_up(why)
    supporting = why.locator(".words .side").first
    assert supporting.locator("h5").inner_text() == "For female"
    line = supporting.locator(".line", has=page.locator(".name", has_text="lovely"))
    assert line.locator("mark").inner_text() == "lovely"
    assert "<b>" in why.locator(".words").inner_text()
    assert_fits(page)


def test_a_tree_has_the_colour_of_its_side(run, invent, visit, tmp_path):
    recipe = tmp_path / "syntax.toml"
    recipe.write_text('[features.syntax]\nkind = "syntactic"\nsizes = [2, 2]\ntypes = ["word"]\ntfidf = true')
    people = [(f"p{n}", ("female", "male")[n % 2]) for n in range(16)]
    authors = [Author(id, invent.tweets(id, gender, 5), labels={"gender": gender}) for id, gender in people]
    profiler = Profiler(recipe, jobs=1, join=False).fit(authors)
    profiles = list(profiler.profiles(invent.tweets("new", "female", 5), explain=True))
    (tmp_path / "page.html").write_text(profile_page(profiles))
    page = visit(tmp_path / "page.html")
    page.locator(".technical summary").click()
    tree = page.locator("figure", has_text="For female").locator("svg.tree")
    assert tree.locator(".arc.marked").count() == tree.locator(".word.marked").count() - 1 > 0
    colour = page.locator("h5", has_text="For female").evaluate("e => getComputedStyle(e).color")
    assert tree.locator(".word.marked").first.evaluate("e => getComputedStyle(e).fill") == colour


def test_a_page_of_dates(run, root, visit, tmp_path):
    documents = root / "data/documents"
    run(
        "date",
        "train",
        documents / "dated",
        "--labels",
        documents / "labels.tsv",
        "-o",
        tmp_path / "m",
        "-j",
        1,
    )
    texts = {MARKUP: (documents / "undated/letter.txt").read_text() + " <b> <img>"}
    texts["it"] = "Il consiglio comunale si è riunito ieri sera per discutere il bilancio della città."
    with (tmp_path / "in.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["id", "text"], *texts.items()])
    run("date", "predict", tmp_path / "in.csv", "-m", tmp_path / "m", "--report", tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    assert page.locator("img, b").count() == 0
    assert page.locator("#document-1 .years .range").is_visible()
    why = page.locator("#document-1 .why").first
    assert why.locator(".passages h5").all_inner_texts() == ["Earlier", "Later"]
    quote = why.locator(".passages blockquote").first.inner_text().split(" ", 1)[1]
    assert quote.strip() in " ".join(texts[MARKUP].split())
    assert assert_adds_up(why) == pytest.approx(
        int(why.locator("summary strong").inner_text()[-4:]), abs=0.55
    )
    assert "in another language: it, not en" in page.locator("#document-2").inner_text()
    assert page.locator("#document-2 .why, #document-2 .years").count() == 0
    assert_fits(page)


def test_an_evaluation_page(run, model, strangers, visit, tmp_path):
    run("evaluate", strangers, "-m", model, "-o", tmp_path)
    page = visit(tmp_path / "evaluation.html")
    assert "gender accuracy" in page.locator(".scores").inner_text()
    assert sum(map(int, page.locator(".confusion").first.locator("td.count").all_inner_texts())) == 12
    captions = " ".join(page.locator("figcaption").all_inner_texts())
    assert all(plot in captions for plot in ("Calibration", "accuracy by tweets", "intervals cover"))
    assert "lovely" in page.locator(".features").first.inner_text()
