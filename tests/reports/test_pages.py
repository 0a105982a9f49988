import csv
import shutil

import pytest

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


def test_a_cohort_page(run, invent, model, visit, tmp_path):
    people = [(MARKUP, "female", 5), ("b", "male", 10), ("c", "female", 0)]
    with (tmp_path / "in.csv").open("w", newline="") as file:
        rows = [[id, f"<b> {t}"] for id, gender, score in people for t in invent.tweets(id, gender, score)]
        csv.writer(file).writerows([["author", "text"], *rows])
    assert run("profile", tmp_path / "in.csv", "-m", model, "--report", tmp_path / "page.html").code == 0
    page = visit(tmp_path / "page.html")
    assert page.locator("img, b").count() == 0
    assert page.locator("#author-1 h2").inner_text() == MARKUP
    assert page.locator(".distribution").count() == 2

    names = page.locator("#authors tbody td:first-child")
    page.get_by_role("button", name="score").click()
    assert names.all_inner_texts() == ["c", MARKUP, "b"]
    page.get_by_role("button", name="score").click()
    assert names.all_inner_texts() == ["b", MARKUP, "c"]

    page.locator("#author-1 summary").first.click()
    tree = page.locator("#author-1 svg.tree").first
    assert tree.is_visible()
    assert tree.locator(".arc.marked").count() == tree.locator(".word.marked").count() - 1 > 0
    assert "<" in tree.text_content()


def test_an_evaluation_page(run, model, strangers, visit, tmp_path):
    run("evaluate", strangers, "-m", model, "-o", tmp_path)
    page = visit(tmp_path / "evaluation.html")
    assert "gender accuracy" in page.locator(".scores").inner_text()
    assert sum(map(int, page.locator(".confusion").first.locator("td.count").all_inner_texts())) == 12
    captions = " ".join(page.locator("figcaption").all_inner_texts())
    assert all(plot in captions for plot in ("Calibration", "accuracy by tweets", "intervals cover"))
    assert "lovely" in page.locator(".features").first.inner_text()
