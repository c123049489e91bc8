"""The dashboard in real Chromium. Without one these tests are skipped, except in CI."""

import json
import os
import runpy
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from six6_bot.store.disk import Store
from six6_bot.store.last_run import LastRun, note_run
from tests.fakes.deployment import records, six6
from tests.views.dashboard.reading import Page, paste

pytestmark = pytest.mark.slow

DEMO = runpy.run_path(str(Path(__file__).parents[3] / "examples/demo.py"))
NOW = datetime(2026, 3, 22, 9, tzinfo=UTC)
VARIABLES = {"SIX6_NOW": NOW.isoformat()}
HOSTILE = '"><img src=x onerror="document.title=1"></script> [a](javascript:1) ' + "long" * 60
# The browser is given no way out, whatever the page or its own background jobs ask for.
OFFLINE = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
WORDS_OF_A_PERSON = {
    "summary", "reason", "remark", "note", "by", "label", "url", "question", "name", "detail", "quote", "assessment",
    "outcome", "topic", "description", "held", "text", "model", "persona", "error", "project",
}  # fmt: skip


def write_lines(path, *lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))


def add_to_the_demo(mind):
    """Gives a replayed mind notes, model calls, and an archived decision and seed."""
    notes = [f"Café note n{number}" for number in range(30)]
    notes += ["Set `kettle.limit` before boiling", "We chose PostgreSQL for its locks", "The driver is in C++"]
    notes += ["We dropped Python 3.7"]
    (mind / "memory/2026-03-01.md").write_text("".join(f"- {note}\n" for note in notes))
    call = {"ts": NOW.isoformat(), "model": "a-long-model-name", "input_tokens": 1_234_000, "output_tokens": 567}
    write_lines(mind / "memory/usage.jsonl", call | {"persona": "brief-editor"}, call | {"error": "down"})
    decision = records((mind / "data/decisions.jsonl").read_text())[0]
    decision |= {"id": "old", "status": "expired", "question": "Repaint the samovar?"}
    decision["finding"]["evidence"] = []
    write_lines(mind / "data/archive/decisions-2025-01.jsonl", decision)
    seed = {"id": "old", "topic": "A whistle for the spout", "description": "", "source": "", "maturity": 20}
    write_lines(mind / "data/archive/topic-lab-seeds-2025-01.jsonl", seed | {"created_at": "", "status": "composted"})


def with_hostile_text(value, key=""):
    """Returns stored data with hostile text in every field that can hold somebody's words."""
    if isinstance(value, dict):
        return {name: with_hostile_text(each, name) for name, each in value.items()}
    if isinstance(value, list):
        return [HOSTILE] if key == "waits_on" else [with_hostile_text(each) for each in value]
    if key == "url":
        return "javascript:document.title=1"
    return HOSTILE if isinstance(value, str) and key in WORDS_OF_A_PERSON else value


def make_hostile(mind):
    for path in [*mind.glob("data/*.jsonl"), *mind.glob("data/course/*"), mind / "memory/usage.jsonl"]:
        write_lines(path, *with_hostile_text(records(path.read_text())))
    findings = mind / "data/findings.json"
    findings.write_text(json.dumps(with_hostile_text(json.loads(findings.read_text()))))
    (mind / "memory/2026-03-01.md").write_text(f"- {HOSTILE}\n- **[10:00:00]** tick: {HOSTILE} · Why: {HOSTILE}\n")
    (mind / "routines").mkdir()
    (mind / "routines/old.md").write_text(f"# {HOSTILE}\n\n{HOSTILE}\n\n![a](https://example.com/a.png)\n")
    note_run(Store(mind), LastRun(at=NOW, error=HOSTILE))


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """A folder with the replayed `demo`, a mind that is `full` of more, a `hostile` one and an `empty` one."""
    folder = tmp_path_factory.mktemp("dashboard")
    DEMO["write_history"](folder / "history", NOW)
    six6(folder, VARIABLES, "replay", "history", "--step", "12h", "--base-dir", "demo")
    shutil.copytree(folder / "demo", folder / "full", ignore=shutil.ignore_patterns(".replay"))
    add_to_the_demo(folder / "full")
    shutil.copytree(folder / "full", folder / "hostile")
    make_hostile(folder / "hostile")
    for name in ("full", "hostile", "empty"):
        assert six6(folder, VARIABLES, "dashboard", "--base-dir", name).code == 0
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
    """A function that opens a dashboard at a time. The page records its `requested_urls`, and its log as `problems`."""

    def open_page(name="full", width=1200, height=800, at=NOW, fragment="", **options):
        page = browser.new_page(viewport={"width": width, "height": height}, **options)
        page.clock.set_fixed_time(at)
        page.requested_urls = []
        page.problems = []
        page.on("request", lambda request: page.requested_urls.append(request.url))
        page.on("console", lambda message: page.problems.append(message.text))
        page.on("pageerror", lambda error: page.problems.append(str(error)))
        page.goto((pages / name / "dashboard.html").as_uri() + fragment)
        return page

    yield open_page
    for context in browser.contexts:
        context.close()


def open_everything(page):
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")


def is_on_the_screen(page, locator):
    box = locator.bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= page.viewport_size["height"]


@pytest.mark.parametrize("name", ["full", "hostile", "empty"])
@pytest.mark.parametrize("width", [320, 1200])
def test_it_fits_the_screen_and_loads_nothing_else(visit, name, width):
    page = visit(name, width)
    open_everything(page)
    assert page.requested_urls == [page.url]
    assert page.problems == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_outside_text_stays_text(visit):
    page = visit("hostile")
    owed = ("alerts", "person", "owed", "noticed", "decisions")
    for section in (*owed, "conclusions", "thoughts", "routines", "seeds", "memory", "cost"):
        assert "<img src=x" in page.locator(f"#{section}").text_content(), section
    assert page.locator("img, [onerror], [href^=javascript]").count() == 0
    assert page.locator("script").count() == 1


def test_each_line_links_to_its_evidence(visit, pages):
    page = visit("demo")
    for section in ("owed", "noticed", "seeds", "decisions", "memory", "thoughts"):
        rows = page.locator(f"#{section} .row")
        assert rows.count() > 0, section
        assert page.locator(f"#{section} .row:has(a[href])").count() == rows.count(), section
    for target in page.eval_on_selector_all("a", "links => links.map(link => link.getAttribute('href'))"):
        if target.startswith("#"):
            assert page.locator(target).count() == 1
        elif not target.startswith("https://"):
            assert (pages / "demo" / target).exists()


def test_the_demos_question_is_answered_by_its_command(pages, tmp_path):
    assert six6(tmp_path, VARIABLES, "replay", pages / "history", "--step", "24h").code == 0
    command = Page(tmp_path / ".six6/replay/dashboard.html").command("comment")
    assert "Option 1 it is" in paste(command, VARIABLES).out


def test_why_a_line_is_there_opens_in_place(visit):
    page = visit()
    row = page.locator("#owed .row", has_text="Add a Welsh translation")
    assert "it is approved, and not merged" not in row.inner_text()
    row.get_by_text("Why?").click()
    assert "it is approved, and not merged" in row.inner_text()
    assert "user-18, 10 Mar 2026" in row.inner_text()


@pytest.mark.parametrize(("width", "height"), [(390, 664), (320, 568)])
def test_on_a_phone_the_first_question_is_on_the_first_screen(visit, width, height):
    page = visit(width=width, height=height)
    question = page.locator("#owed .row").first
    assert is_on_the_screen(page, question.locator("p").first)
    assert is_on_the_screen(page, question.locator(".options > li > b").first)


@pytest.mark.parametrize("width", [390, 320])
def test_on_a_phone_no_number_breaks_or_leaves_its_cell(visit, width):
    page = visit(width=width)
    broken = page.eval_on_selector_all(
        "td",
        """cells => cells.filter(cell => {
            const text = document.createRange();
            text.selectNode(cell.firstChild);
            const lines = new Set([...text.getClientRects()].map(box => box.top));
            return lines.size > 1 || cell.scrollWidth > cell.clientWidth;
        }).map(cell => cell.textContent)""",
    )
    assert "2,469,134" in page.locator("#cost tfoot").inner_text()
    assert broken == []


@pytest.mark.parametrize(
    ("query", "section", "words"),
    [
        ("known-issue notice", "decisions", "Post a known-issue notice"),
        ("document the answer", "seeds", "Document the answer"),
        ("15", "owed", "Add a Welsh translation"),
        ("#15", "owed", "Add a Welsh translation"),
        ("PR 15", "owed", "Add a Welsh translation"),
        ("water levels", "memory", "Water level reads empty"),
        ('"late"', "owed", "an hour late"),
        ("“full tank”", "noticed", "with a full tank"),
        ("`kettle.limit`", "memory", "before boiling"),
        ("CAFE n27", "memory", "Café note n27"),
        ("samovar", "decisions", "Repaint the samovar?"),
        ("whistle", "seeds", "A whistle for the spout"),
        ("user-18", "owed", "user-18, 10 Mar 2026"),
        ("outbox", "health", "until it has been posted"),
    ],
)
def test_one_search_finds_all_that_the_page_holds(visit, query, section, words):
    page = visit()
    page.fill("#search", query)
    assert words in page.locator(f"#{section}").inner_text()
    assert page.locator(f"#{section}").is_visible()
    assert "Describe descaling" not in page.locator("main").inner_text()


@pytest.mark.parametrize(
    ("query", "row", "status"),
    [
        ("why did we choose PostgreSQL?", "We chose PostgreSQL", "Nothing has all the words"),
        ("what is the driver in?", "The driver is in C++", "Found: 1"),
        ("C++", "The driver is in C++", "Found: 1"),
        ("python 3.7", "We dropped Python 3.7", "Found: 1"),
    ],
)
def test_a_search_takes_a_question_or_a_word_with_signs_and_points_to_recall(visit, query, row, status):
    page = visit()
    page.fill("#search", query)
    assert row in page.locator("#memory .row:visible").inner_text()
    assert page.locator("#found").inner_text().startswith(status)
    assert "six6 recall" in page.locator("#recall:visible").inner_text()


@pytest.mark.parametrize("query", ["C#", '"tank full water"', "#150", "zebra"])
def test_a_search_that_finds_nothing_says_so_and_can_be_undone(visit, query):
    page = visit()
    before = page.locator("main").inner_text()
    page.fill("#search", query)
    assert page.locator("#found").inner_text() == "Nothing on this page matches."
    assert page.locator("section:visible").count() == 0
    page.fill("#search", "")
    assert page.locator("main").inner_text() == before


def test_choosing_a_person_leaves_their_lines_and_the_questions_and_can_be_bookmarked(visit):
    page = visit()
    page.select_option("#person", "maintainer")
    owed = page.locator("#owed").inner_text()
    assert "Add a Welsh translation" in owed
    assert "Who takes" in owed
    assert "Describe descaling" not in owed
    assert page.url.endswith("#for=maintainer")
    assert visit(fragment="#for=maintainer").locator("#owed").inner_text() == owed


def test_the_headline_and_the_address_keep_to_the_chosen_person(visit):
    page = visit()
    page.select_option("#person", "maintainer")
    page.get_by_role("link", name="Memory", exact=True).click()
    assert is_on_the_screen(page, page.locator("#memory h2"))
    page.reload()
    assert page.input_value("#person") == "maintainer"
    assert page.locator(".lead:visible").inner_text().startswith("Lines for maintainer: 1. Questions")


def test_a_bookmark_of_someone_with_no_lines_shows_nobody_elses(visit):
    page = visit(fragment="#for=On-Holiday")
    assert page.locator(".lead:visible").inner_text().startswith("Lines for on-holiday: 0.")
    assert "Add a Welsh translation" not in page.locator("#owed").inner_text()
    assert "Who takes" in page.locator("#owed").inner_text()


def test_the_button_beside_an_option_copies_its_command(visit):
    page = visit(permissions=["clipboard-read", "clipboard-write"])
    option = page.locator("#owed .options > li").nth(1)
    option.get_by_role("button", name="Copy").click()
    option.get_by_text("Copied").wait_for()
    assert "'/six6 approve 2'" in page.evaluate("navigator.clipboard.readText()")


def test_on_a_phone_every_control_fits_a_finger(visit):
    page = visit(width=390)
    open_everything(page)
    controls = page.locator("summary:visible, button:visible, nav a, input, select")
    sizes = controls.evaluate_all("all => all.flatMap(each => [each.offsetWidth, each.offsetHeight])")
    assert min(sizes) >= 44


@pytest.mark.parametrize("width", [320, 1200])
def test_after_show_all_by_keyboard_the_focus_is_in_sight_on_the_first_new_row(visit, width):
    page = visit(width=width, height=568)
    rows = page.locator("#memory .row:visible")
    shown_before = rows.count()
    page.locator("#memory .show-all").focus()
    page.keyboard.press("Enter")
    assert rows.count() == page.locator("#memory .row").count()
    assert page.locator(":focus").inner_text() == rows.nth(shown_before).inner_text()
    assert is_on_the_screen(page, page.locator(":focus"))


@pytest.mark.parametrize("width", [320, 1200])
def test_the_tab_key_reaches_every_control_and_each_is_outlined_and_in_sight(visit, width):
    page = visit(width=width, height=568)
    controls = page.locator("a[href]:visible, summary:visible, button:visible, input, select").count()
    is_in_sight = """() => {
        const box = document.activeElement.getBoundingClientRect();
        const isOutlined = getComputedStyle(document.activeElement).outlineStyle !== "none";
        return isOutlined && box.bottom > 0 && box.top < innerHeight;
    }"""
    for _ in range(controls):
        page.keyboard.press("Tab")
        assert page.evaluate(is_in_sight), page.evaluate("document.activeElement.outerHTML")


def test_a_page_that_is_opened_46_days_later_knows_its_age(visit):
    fresh = visit()
    assert fresh.locator("#state").inner_text() == "Well"
    assert fresh.locator("#old-page:visible, .passed:visible").count() == 0
    old = visit(at=NOW + timedelta(days=46))
    assert old.locator("#state").inner_text() == "Old page"
    assert "This page is 46 days old" in old.locator("#alerts").inner_text()
    assert "This date has passed" in old.locator("#owed .row").first.inner_text()


def test_without_scripts_every_row_is_shown_and_no_dead_control(visit):
    page = visit(java_script_enabled=False)
    assert page.locator(".row:visible").count() == page.locator(".row").count()
    assert page.locator("input:visible, select:visible, button:visible").count() == 0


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
