import io
import json
import shutil

import numpy as np
import pandas as pd
import pytest
from lxml import etree

import synprofile
from synprofile import SynprofileError
from synprofile.reports.cohort_page import cohort_section

MARKUP = "=<img/src=x>&"


@pytest.fixture(scope="module")
def saved(profiler, tmp_path_factory):
    path = tmp_path_factory.mktemp("cohort") / "simulated.model"
    profiler.save(path)
    return path


@pytest.fixture
def table(simulate):
    parts = [simulate.profiles(120, 0.8, 1, club="chess"), simulate.profiles(80, 0.2, 2, club=MARKUP)]
    return pd.concat(parts, ignore_index=True)


def read(text):
    return pd.read_csv(io.StringIO(text))


def test_posts_give_what_their_profiles_give(run, invent, model, tmp_path):
    rows = [
        (f"@{club}{number}", club, tweet)
        for club, gender in (("chess", "female"), ("darts", "male"))
        for number in range(10)
        for tweet in invent.tweets(f"{club}{number}", gender, 5)
    ]
    posts = pd.DataFrame([*rows, ("quiet", "darts", "Hello there")], columns=["author", "club", "text"])
    posts.to_csv(tmp_path / "posts.csv", index=False)
    options = ["-m", model, "--format", "csv", "-j", 1]
    direct = run("cohort", tmp_path / "posts.csv", "--by", "club", *options)
    assert direct.code == 0 and "darts: 11 authors; 1 without a profile" in direct.err
    assert direct.out.startswith("group,label,class,n,estimate,low,high,method\n")
    found = read(direct.out).set_index(["group", "class"])
    assert found.estimate["chess", "female"] > 0.8 and found.low["chess - darts", "female"] > 0
    assert found.method["chess", "heads"] == "can't tell" and found.n["darts", "male"] == 10

    (tmp_path / "p.csv").write_text(run("profile", tmp_path / "posts.csv", "--keep", "club", *options).out)
    assert run("cohort", tmp_path / "p.csv", "--by", "club", *options).out == direct.out
    loaded = synprofile.Profiler.load(model, jobs=1)
    assert synprofile.cohort(posts, "club", model=loaded).high.tolist() == pytest.approx(
        found.high.tolist(), nan_ok=True
    )
    assert "share female" in cohort_section(list(loaded.profiles(posts)), loaded)


def test_profiles_as_people_save_them(table, profiler, tmp_path):
    expected = synprofile.cohort(table, "club", model=profiler)
    table.to_csv(tmp_path / "excel.csv", sep=";", decimal=",", encoding="utf-8-sig")
    table[::-1].replace(MARKUP, f"'{MARKUP}").to_csv(tmp_path / "guarded.csv", index=False, na_rep="NA")
    table.replace(MARKUP, f"'{MARKUP}").assign(text="a post").to_excel(tmp_path / "book.xlsx")
    twice, typed = pd.concat([table, table[:9]]), table.convert_dtypes().set_index("id")
    for source in [*tmp_path.iterdir(), twice, typed]:
        pd.testing.assert_frame_equal(synprofile.cohort(source, "Club", model=profiler), expected)


def test_everyone_is_counted(run, table, saved, tmp_path):
    table.loc[:4, ["gender", "gender_probability_female", "gender_probability_male"]] = None
    table.loc[:4, "gender_note"] = "unlike the training text"
    table.loc[5:6, "club"] = None
    failed = pd.DataFrame({"error": ["ann: too little text", "bob.xml: broken"], "club": ["chess", None]})
    pd.concat([table, failed]).to_csv(tmp_path / "p.csv", index=False)
    found = json.loads(run("cohort", tmp_path / "p.csv", "--by", "club", "-m", saved, "--format", "json").out)
    counts = {group["name"]: (group["authors"], group["without_profile"]) for group in found["groups"]}
    assert counts == {MARKUP: (80, 0), "chess": (119, 1), "(no group)": (3, 1)}
    assert {(row["label"], row["n"]) for row in found["estimates"] if row["group"] == "chess"} == {
        ("gender", 113),
        ("score", 118),
    }
    shown = run("cohort", tmp_path / "p.csv", "--by", "club", "-m", saved).out
    assert "5 without gender (unlike the training text)" in shown and "bob.xml: broken" in shown


def test_a_sample_is_drawn_filled_in_and_used(run, table, saved, tmp_path):
    table.to_csv(tmp_path / "p.csv", index=False)
    command = ["cohort", tmp_path / "p.csv", "--by", "club", "-m", saved]
    drawn = run(*command, "--sample", 60)
    sheet = read(drawn.out)
    assert list(sheet) == ["id", "sampled_group", "gender", "score"] and sheet.gender.isna().all()
    assert sheet.sampled_group.value_counts().to_dict() == {"chess": 30, f"'{MARKUP}": 30}
    assert set(sheet.id) < set(read(run(*command, "--sample", 90).out).id)
    assert set(sheet.id) != set(read(run(*command, "--sample", 60, "--seed", 1).out).id)
    assert "±17 points" in drawn.err

    (tmp_path / "sheet.csv").write_text(drawn.out)
    assert "has no labels yet" in run(*command, "--labelled", tmp_path / "sheet.csv").err
    truth = sheet.id.map(table.set_index("id").true_gender).replace({"female": "Woman", "male": "M"})
    truth[:2] = ["non-binary", None]
    sheet.assign(gender=truth).to_csv(tmp_path / "sheet.csv", index=False)
    result = run(*command, "--labelled", tmp_path / "sheet.csv", "--format", "csv")
    found = read(result.out).query("group == 'chess'")
    assert found["class"][:3].tolist() == ["female", "male", "non-binary"]
    assert found.method.tolist() == ["prediction-powered"] * 3 + ["adjusted"]
    assert found.low.iloc[0] < 0.8 < found.high.iloc[0]
    assert "1 of the 60 sampled authors have no gender" in result.err
    pooled = run("cohort", tmp_path / "p.csv", "-m", saved, "--labelled", tmp_path / "sheet.csv")
    assert pooled.code == 1 and "give the same --by" in pooled.err


def test_age_groups_come_from_labelled_ages_alone(root):
    profiles = synprofile.profile(root / "data/sample/sample-en-1.xml").loc[[0] * 40].assign(id=range(40))
    assert set(synprofile.cohort(profiles, labels="age_group").method) == {"can't tell"}
    labelled = pd.DataFrame({"id": range(10), "age": [19, 22, 24, 25, 30, 34, 34, 35, 49, 70]})
    found = synprofile.cohort(profiles, labelled=labelled, labels="age_group").set_index("class").estimate
    assert found[["18-24", "25-34", "35-49", "50-xx"]].tolist() == pytest.approx([0.3, 0.4, 0.2, 0.1])


def test_a_few_authors_do_not_stand_for_their_group(table, profiler):
    table.loc[50:, "score"] = None
    found = synprofile.cohort(table, model=profiler).set_index("label")
    assert found.loc["score", ["n", "method"]].tolist() == [50, "can't tell"]


@pytest.mark.parametrize(
    ("change", "arguments", "message"),
    [
        (lambda t: t, {"by": "team"}, "no column 'team'"),
        (lambda t: t, {"by": "gender"}, "gender is an estimate"),
        (lambda t: t, {"labels": "height"}, "no label 'height'"),
        (lambda t: t, {"by": "club", "sample": 6}, "needs 10 or more"),
        (lambda t: t, {"report": "page.txt"}, "must end in .html"),
        (lambda t: t[:0], {}, "has no authors"),
        (lambda t: t.assign(score="old"), {}, "score must hold numbers"),
        (lambda t: t.assign(score=np.inf), {}, "infinite"),
        (lambda t: t.drop(columns="gender_probability_male"), {}, "adding up to 1"),
        (lambda t: t.assign(nearest_corpus="pan18-en"), {}, "from another model"),
        (lambda t: t.rename(columns=lambda name: name.replace("score", "wit")), {}, "no label wit"),
        (lambda t: t, {"labelled": pd.DataFrame({"id": ["x"], "gender": ["f"]})}, "none of its ids"),
        (lambda t: t, {"labelled": pd.DataFrame({"id": ["1-1"], "gender": [2]})}, "use those names"),
        (lambda t: t, {"labelled": pd.DataFrame({"id": "1-1", "gender": ["f", "m"]})}, "different gender"),
    ],
)
def test_what_is_refused(table, profiler, change, arguments, message):
    with pytest.raises(SynprofileError, match=message):
        synprofile.cohort(change(table), model=profiler, **arguments)


def test_the_figure_places_each_estimate(table, profiler, tmp_path):
    found = synprofile.cohort(table, "club", model=profiler, labels="gender", figure=tmp_path / "f.svg")
    svg = etree.parse(tmp_path / "f.svg").getroot()
    assert MARKUP in list(svg.itertext())
    left, *_, right = (float(line.get("x1")) for line in svg.iter("{*}line"))
    shares = [(float(point.get("cx")) - left) / (right - left) for point in svg.iter("{*}circle")]
    assert shares == pytest.approx(found[found["class"] == "female"].estimate[:2].tolist(), abs=0.002)


def test_the_report_in_a_browser(table, simulate, profiler, tmp_path):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("no Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    labelled = simulate.labels(table, 40)
    synprofile.cohort(table, "club", model=profiler, labelled=labelled, report=tmp_path / "page.html")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": 360, "height": 700}
        )
        page.goto((tmp_path / "page.html").as_uri())
        assert page.locator("img").count() == 0 and MARKUP in page.locator("#counted").inner_text()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        methods = page.locator("#methods").inner_text()
        assert all(part in methods for part in ("40 authors for gender", "4 held-out corpora", "numpy"))
        with page.expect_download() as download:
            page.get_by_text("Save as SVG").first.click()
        assert "share female" in download.value.path().read_text()
