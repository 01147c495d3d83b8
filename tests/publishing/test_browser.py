"""A book on a user's recordings, in Chromium on a phone, opened from disk with no network."""

import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from emohelp.publishing import build_book
from emohelp.study.results import Results

LABEL = "<script>alert(1)</script> $x^$"
PHONE = {"width": 390, "height": 800}


@pytest.fixture(scope="module")
def out(synthetic, tmp_path_factory):
    """Two builds into one folder. The chapters without a ``data`` parameter stay the study's."""
    folder = tmp_path_factory.mktemp("book") / "Jörg"
    folder.mkdir()
    table = synthetic.replace({"emotion": {"anger": LABEL, "sadness": "fed up"}})
    table["file"] = [shutil.copy(file, folder) for file in table.file]
    table[["file", "speaker", "emotion"]].to_csv(folder / "my study.csv", index=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EMOHELP_DATA", "")
        patch.setenv("EMOHELP_WITHOUT", "encoder,standard")
        build_book(out=folder / "out", parameters={"data": folder / "my study.csv"})
        build_book(out=folder / "out", only="corpora", parameters={"languages": "nemo"})
    return folder / "out"


@pytest.fixture(scope="module")
def browser(out):
    path = shutil.which("chromium") or shutil.which("google-chrome")
    if not path:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, out):
    """Open a page in the dark theme. Any error in the console or failed request fails the test."""
    context = browser.new_context(offline=True, viewport=PHONE, color_scheme="dark")
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(f"{page.url}: {error}"))
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    # A player may cut its request short.
    page.on("requestfailed", lambda r: r.resource_type != "media" and faults.append(r.url))

    def visit(name, query=""):
        page.goto((out / "html" / name).as_uri() + query)
        return page

    yield visit
    context.close()
    assert faults == []


def test_a_second_build_into_a_folder_keeps_the_first(out):
    assert len(Results.read(out / "results/your-recordings").evaluations["light"].predictions) == 24
    assert Results.read(out / "results/corpora").parameters == {"languages": ["nemo"]}
    pages = out / "html" / "notebooks"
    assert "from an earlier build" in (pages / "24-your-recordings.html").read_text("utf-8")
    assert "Not re-executed, because" in (pages / "08-monolingual.html").read_text("utf-8")


def test_labels_stay_text_and_no_page_gives_away_a_folder(out):
    pages = {page.name: page.read_text("utf-8") for page in out.glob("html/notebooks/*.html")}
    assert "&lt;script&gt;alert(1)" in pages["24-your-recordings.html"]
    assert [name for name, page in pages.items() if "<script>alert" in page or "Jörg" in page] == []


def test_the_front_page_opens_with_the_users_results_and_ends_with_its_sources(visit):
    page = visit("notebooks/00-findings.html")
    expect(page.locator("article .cell_output p").first).to_contain_text("On my study, with 24")
    note = page.locator(".run-note")
    expect(note).to_contain_text("From an earlier build")
    assert note.bounding_box()["y"] > page.locator("article img").bounding_box()["y"]


def test_navigation(visit):
    page = visit("notebooks/00-findings.html")
    page.locator("button.primary-toggle:visible").click()
    page.locator("nav.bd-links:visible").get_by_text("The corpora").click()
    page.locator("a.right-next").click()
    expect(page.locator("article h1")).to_contain_text("The auditory spectrogram")


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("salience", "14-salience"),
        ("inhibition", "02-filterbank"),
        ("PCA", "06-pca"),
        ("fusion", "15-polzehl"),
        ("install", "manual/install"),
    ],
)
def test_a_search_puts_the_topics_chapter_first(visit, query, first):
    found = visit("search.html", f"?q={query}").locator("#search-results li a").first
    assert first in found.get_attribute("href")


def test_formulas_have_their_font_and_audio_plays(visit):
    page = visit("notebooks/02-filterbank.html")
    above, below = (part.bounding_box() for part in page.locator("math mfrac > *").all()[:2])
    assert above["y"] + above["height"] <= below["y"]
    page.wait_for_function(
        "[...document.fonts].some(f => f.family.includes('Book Math') && f.status == 'loaded')"
    )
    page.locator("audio").evaluate("player => (player.muted = true, player.play())")
    page.wait_for_function("document.querySelector('audio').currentTime > 0.1")


def test_a_figure_keeps_its_colours_and_enlarges(visit):
    page = visit("notebooks/02-filterbank.html")
    figure, large = page.locator("article img").first, page.locator("dialog.enlarged img")
    expect(figure).to_have_css("filter", "none")
    figure.click()
    assert large.bounding_box()["width"] > 2 * figure.bounding_box()["width"]
    page.keyboard.press("Escape")
    expect(large).to_be_hidden()


def test_a_page_leads_to_its_notebook_and_to_the_source(visit, out):
    page = visit("notebooks/02-filterbank.html")
    link = page.get_by_text("Download this notebook").get_attribute("href")
    assert json.loads((out / "html/notebooks" / link).read_text("utf-8"))["nbformat"] == 4
    page.locator(".source-links").get_by_text("attention.cochlea").click()
    expect(page.locator("body")).to_contain_text("def auditory_spectrogram")
    visit("book/manual/api.html").get_by_text("[source]").first.click()
    expect(page.locator("h1")).to_contain_text("emohelp.")


def test_every_page_fits_a_phone_and_its_figures_can_be_read(visit, out):
    figures, html = 0, out / "html"
    for path in [*html.glob("notebooks/*.html"), *html.glob("book/**/*.html")]:
        page = visit(path.relative_to(html))
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path.name
        images = page.locator("article img").evaluate_all(
            "all => all.map(i => [i.naturalWidth, i.alt])"
        )
        # At 170 dots an inch, 9-point text in a wider figure would be under 8 px high.
        assert all(0 < width <= 950 and " " in alt for width, alt in images), path.name
        assert page.locator("article .output.stderr").count() == 0, path.name
        figures += len(images)
    assert figures > 30
