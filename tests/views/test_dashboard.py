"""The dashboard. The slow tests open it in real Chromium. Without one they are skipped, except in CI."""

import json
import os
import runpy
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.fakes.deployment import records, six6

DEMO = runpy.run_path(str(Path(__file__).parents[2] / "examples/demo.py"))
NOW = datetime(2026, 3, 22, 9, tzinfo=UTC)
HOSTILE = '<img src=x onerror="document.title=1"></script> [a](javascript:1) ' + "long" * 60
# The browser is given no way out, whatever the page or its own background jobs ask for.
OFFLINE = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """A folder with two dashboards: `full`, from the demo's history and a hostile note, and `empty`."""
    folder = tmp_path_factory.mktemp("dashboard")
    variables = {"SIX6_NOW": NOW.isoformat()}
    DEMO["write_history"](folder / "history", NOW)
    six6(folder, variables, "replay", "history", "--step", "12h", "--base-dir", "full")
    notes = [f"Café note n{number}" for number in range(30)]
    notes.append(HOSTILE)
    (folder / "full/memory/2026-03-01.md").write_text("".join(f"- {note}\n" for note in notes))
    usage = {"ts": NOW.isoformat(), "model": "<b>m", "input_tokens": 1200, "output_tokens": 34}
    (folder / "full/memory/usage.jsonl").write_text(json.dumps(usage))
    for name in ("full", "empty"):
        assert six6(folder, variables, "dashboard", "--base-dir", name).code == 0
    return folder


def find_chromium():
    """Returns the path of an installed Chromium, or None."""
    for name in ("chromium", "chromium-browser", "google-chrome"):
        path = shutil.which(name)
        if path:
            return path
    return None


@pytest.fixture(scope="module")
def browser():
    path = find_chromium()
    if path is None:
        if os.environ.get("CI"):
            pytest.fail("Chromium is not installed")
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE)


@pytest.fixture
def visit(browser, pages):
    """A function that opens a dashboard. The page records its `requested_urls`, and what it logs as `problems`."""

    def open_page(name="full", width=1200, **options):
        page = browser.new_page(viewport={"width": width, "height": 800}, **options)
        page.requested_urls = []
        page.problems = []
        page.on("request", lambda request: page.requested_urls.append(request.url))
        page.on("console", lambda message: page.problems.append(message.text))
        page.on("pageerror", lambda error: page.problems.append(str(error)))
        page.goto((pages / name / "dashboard.html").as_uri())
        return page

    yield open_page
    for context in browser.contexts:
        context.close()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["full", "empty"])
@pytest.mark.parametrize("width", [320, 1200])
def test_it_fits_the_screen_and_loads_nothing_else(visit, name, width):
    page = visit(name, width)
    assert page.requested_urls == [page.url]
    assert page.problems == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator("h2").count() == 7


@pytest.mark.slow
def test_each_row_links_to_its_evidence_and_outside_text_stays_text(visit, pages):
    page = visit()
    for selector in ("#now li", ".lives li", ".seeds article", "#decisions li", "#memories li"):
        row_count = page.locator(selector).count()
        assert row_count > 0, selector
        assert page.locator(f"{selector}:has(a[href])").count() == row_count, selector
    targets = page.eval_on_selector_all("a", "links => links.map(link => link.getAttribute('href'))")
    for target in targets:
        if not target.startswith(("#", "https://")):
            assert (pages / "full" / target).exists()
    assert page.locator("img").count() == 0
    assert page.title() == "teapot · six6"
    assert "1,234" in page.locator("#cost").inner_text()


@pytest.mark.slow
def test_the_memory_is_searched_by_keyboard_alone(visit):
    page = visit()
    # Follow the page's fifth link, which leads to the memory, and go on to its search box.
    for _ in range(5):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    assert page.locator("#memories li:visible").count() == 12
    page.keyboard.type("CAFE n27")
    [row] = page.locator("#memories li:visible").all_inner_texts()
    assert row.split("\n")[1] == "Café note n27"
    assert page.locator("#found").inner_text().startswith("1 of ")


@pytest.mark.slow
@pytest.mark.parametrize(("scheme", "is_light"), [("light", True), ("dark", False)])
def test_it_follows_the_colour_scheme(visit, scheme, is_light):
    page = visit(color_scheme=scheme)

    def red_channel(css_property):
        colour = page.evaluate(f"getComputedStyle(document.body).{css_property}")
        return int(colour.removeprefix("rgb(").partition(",")[0])

    background = red_channel("backgroundColor")
    text = red_channel("color")
    if is_light:
        assert background > 200
    else:
        assert background <= 200
    assert abs(background - text) > 150


def test_a_thought_that_is_pruned_does_not_come_and_go_at_every_tick(local_bot, repo):
    """Seven findings compete for five places, and the history that the dashboard draws gets one line for each place."""
    for part in ("lid", "spout", "handle", "timer", "base", "cord", "filter"):
        repo.open(f"Crash: {part}")
    for _ in range(3):
        local_bot.run("tick")
        local_bot.commit("Something happens")
    assert len(records(local_bot.read("data/course/2026-03.jsonl"))) == 5


def test_a_live_dashboard_links_to_the_branch_and_is_the_actions_output(bot, tmp_path):
    bot.remember("We release on Mondays")
    head = bot.head
    page = tmp_path / "site/index.html"
    action_output = tmp_path / "out"
    bot.six6("dashboard", "-o", page, GITHUB_OUTPUT=str(action_output))
    assert "https://github.com/owner/project/blob/six6-state/memory/2026-03-02.md" in page.read_text()
    assert action_output.read_text() == f"dashboard={page}\n"
    assert bot.head == head
