"""In real Chromium. Without one these are skipped, except in CI."""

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
    folder, clock = tmp_path_factory.mktemp("dashboard"), {"SIX6_NOW": NOW.isoformat()}
    DEMO["write_history"](folder / "history", NOW)
    six6(folder, clock, "replay", "history", "--step", "12h", "--base-dir", "full")
    (folder / "full/memory/2026-03-01.md").write_text(
        "".join(f"- Café note n{n}\n" for n in range(30)) + f"- {HOSTILE}\n"
    )
    usage = f'{{"ts": "{NOW.isoformat()}", "model": "<b>m", "input_tokens": 1200, "output_tokens": 34}}'
    (folder / "full/memory/usage.jsonl").write_text(usage)
    for name in ("full", "empty"):
        assert six6(folder, clock, "dashboard", "--base-dir", name).code == 0
    return folder


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE)


@pytest.fixture
def visit(browser, pages):
    def open_page(name="full", width=1200, **options):
        page = browser.new_page(viewport={"width": width, "height": 800}, **options)
        page.asked, page.faults = [], []
        page.on("request", lambda request: page.asked.append(request.url))
        page.on("console", lambda message: page.faults.append(message.text))
        page.on("pageerror", lambda error: page.faults.append(str(error)))
        page.goto((pages / name / "dashboard.html").as_uri())
        return page

    yield open_page
    for context in browser.contexts:
        context.close()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["full", "empty"])
@pytest.mark.parametrize("width", [320, 1200])
def test_it_fits_the_screen_and_asks_for_nothing(visit, name, width):
    page = visit(name, width)
    assert (page.asked, page.faults) == ([page.url], [])
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator("h2").count() == 7


@pytest.mark.slow
def test_each_item_links_to_its_evidence_and_outside_text_stays_text(visit, pages):
    page = visit()
    for items in ("#now li", ".lives li", ".seeds article", "#decisions li", "#memories li"):
        assert page.locator(items).count() == page.locator(f"{items}:has(a[href])").count() > 0, items
    targets = page.eval_on_selector_all("a", "links => links.map(link => link.getAttribute('href'))")
    assert [t for t in targets if not (t.startswith(("#", "https://")) or (pages / "full" / t).exists())] == []
    assert (page.locator("img").count(), page.title()) == (0, "teapot · six6")
    assert "1,234" in page.locator("#cost").inner_text()


@pytest.mark.slow
def test_the_memory_is_searched_by_keyboard_alone(visit):
    page = visit()
    for _ in range(5):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    assert page.locator("#memories li:visible").count() == 12
    page.keyboard.type("CAFE n27")
    assert [row.split("\n")[1] for row in page.locator("#memories li:visible").all_inner_texts()] == ["Café note n27"]
    assert page.locator("#found").inner_text().startswith("1 of ")


@pytest.mark.slow
@pytest.mark.parametrize(("scheme", "is_light"), [("light", True), ("dark", False)])
def test_it_follows_the_colour_scheme(visit, scheme, is_light):
    colours = visit(color_scheme=scheme).evaluate(
        "(s => [s.backgroundColor, s.color])(getComputedStyle(document.body))"
    )
    ground, ink = (int(colour[4:].partition(",")[0]) for colour in colours)
    assert (ground > 200, abs(ground - ink) > 150) == (is_light, True)


def test_a_thought_that_is_pruned_does_not_come_and_go_at_every_tick(local_bot, repo):
    for part in ("lid", "spout", "handle", "timer", "base", "cord", "filter"):
        repo.open(f"Crash: {part}")
    for _ in range(3):
        local_bot.run("tick")
        local_bot.commit("Something happens")
    assert len(records(local_bot.read("data/course/2026-03.jsonl"))) == 5


def test_a_live_dashboard_links_to_the_branch_and_is_the_actions_output(bot, tmp_path):
    bot.remember("We release on Mondays")
    head = bot.head
    bot.six6("dashboard", "-o", tmp_path / "site/index.html", GITHUB_OUTPUT=str(tmp_path / "out"))
    assert (
        "https://github.com/owner/project/blob/six6-state/memory/2026-03-02.md"
        in (tmp_path / "site/index.html").read_text()
    )
    assert ((tmp_path / "out").read_text(), bot.head) == (f"dashboard={tmp_path / 'site/index.html'}\n", head)
