import shutil

import pandas as pd
import pytest

import synprofile

MARKUP = "<img/src=x/onerror=document.title='ran'>"


@pytest.mark.skipif(not shutil.which("chromium"), reason="no Chromium on the PATH")
def test_a_finding_opens_to_marked_sentences(invent, tmp_path):
    from playwright.sync_api import sync_playwright

    rows = [
        (f"<b>{n}", f"{tweet} <i>", [MARKUP, "plain"][n % 2])
        for n in range(30)
        for tweet in invent.tweets(n, ["female", None][n % 2], count=20)
    ]
    posts, path = pd.DataFrame(rows, columns=["author", "text", "side"]), tmp_path / "page.html"
    synprofile.compare(posts, "side", types="word", sizes=2, lang="en", jobs=1, report=path)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, surprises = browser.new_page(viewport={"width": 360, "height": 700}), []
        page.on("pageerror", lambda error: surprises.append(error))
        page.on("request", lambda request: request.is_navigation_request() or surprises.append(request.url))
        page.goto(path.as_uri())
        finding = page.locator(".finding").first
        assert finding.locator(".name").inner_text() == "word:lovely[so]"
        assert finding.locator(".direction").inner_text() == f"more in {MARKUP}"
        assert not finding.locator("mark").first.is_visible()

        point = page.locator("a[href='#finding-1'] circle")
        assert float(point.get_attribute("cx")) > 300 and float(point.get_attribute("cy")) > 300
        point.click()
        assert finding.locator("mark").first.is_visible()
        assert finding.locator("mark").all_inner_texts() == ["so", "lovely"] * 4
        assert len(set(finding.locator(".author").all_inner_texts())) == 4
        assert finding.locator(".arc.marked").count() == 1
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert page.locator("img, b, i").count() == 0 and not surprises
