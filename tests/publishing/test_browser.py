"""The built book in Chromium, opened from disk with no network."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from emohelp import corpora
from emohelp.publishing import build_book


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("google-chrome")
    if not path:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def html(browser, tmp_path_factory):
    demo = not corpora.overview().set_index("name").present["emodb"]
    return build_book(out=tmp_path_factory.mktemp("book"), only="filterbank", demo=demo).parent


@pytest.fixture
def page(browser):
    context = browser.new_context(offline=True, viewport={"width": 1400, "height": 900})
    page, faults = context.new_page(), []
    page.on("requestfailed", lambda request: faults.append(request))
    yield page
    context.close()
    # A player may cut its request short, and the search cannot fetch excerpts from a disk.
    excused = [
        r for r in faults if r.url.startswith("file:") and r.resource_type in ("media", "fetch")
    ]
    assert [request.url for request in faults if request not in excused] == []


def test_navigation(html, page):
    page.goto((html / "index.html").as_uri())
    expect(page.locator("article h1")).to_contain_text("Emotion in speech")
    page.locator("nav.bd-links").get_by_text("The scoreboard").click()
    expect(page.locator("article h1")).to_contain_text("The scoreboard")
    page.locator("a.right-next").click()
    expect(page.locator("article h1")).to_contain_text("Taking the attention model apart")


def test_search(html, page):
    page.goto((html / "search.html").as_uri() + "?q=inhibition")
    expect(page.locator("#search-results")).to_contain_text("The auditory spectrogram")


def test_formulas_are_drawn_and_audio_plays(html, page):
    page.goto((html / "notebooks/02-filterbank.html").as_uri())
    above, below = (part.bounding_box() for part in page.locator("math mfrac > *").all()[:2])
    assert above["y"] + above["height"] <= below["y"]
    page.locator("audio").evaluate(
        "player => player.load() || (player.muted = true, player.play())"
    )
    page.wait_for_function("document.querySelector('audio').currentTime > 0.1")


def test_every_page_fits_a_phone_and_its_figures_load_with_alt_text(html, page):
    page.set_viewport_size({"width": 380, "height": 800})
    figures = 0
    for path in [*html.glob("notebooks/*.html"), *html.glob("book/**/*.html")]:
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 380, path.name
        images = page.locator("article img").evaluate_all(
            "all => all.map(i => [i.naturalWidth, i.alt])"
        )
        assert all(width > 0 and " " in alt for width, alt in images), path.name
        assert page.locator("article .output.stream, article .output.text_plain").count() == 0
        figures += len(images)
    assert figures > 40
