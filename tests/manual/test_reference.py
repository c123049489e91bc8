"""The manual's tables agree with the code, and its links lead somewhere."""

import re

import pytest

from docs.generate import BLOCKS, DOCS, ROOT, regenerated
from six6_bot.rules import names_that_can_be_disabled
from six6_bot.store.settings_file import parse_settings, setting_names

PAGES = sorted(DOCS.glob("*.md"))
MANUAL = "\n".join(page.read_text() for page in PAGES)


def heading_anchors(page):
    """Returns the anchors that GitHub gives to a page's headings."""
    titles = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_table_has_drifted(page):
    assert page.read_text() == regenerated(page.read_text()), "run `make manual`"


def test_each_table_stands_once():
    assert sorted(re.findall(r"<!--generated:(.*?)-->", MANUAL)) == sorted(BLOCKS)


def test_each_rules_file_begins_with_the_summary_that_the_table_needs():
    rows = re.findall(r"(?m)^\| `([\w-]+)` \| (?!The rule )", BLOCKS["rules"]())
    assert rows == names_that_can_be_disabled(), 'begin the docstring with "The rule `NAME`: "'


def test_the_listed_settings_are_the_true_defaults():
    listed = re.search(r"(?s)```yaml\n(.*?)```", (DOCS / "settings.md").read_text())[1]
    assert parse_settings(listed) == parse_settings("")


def test_the_manual_names_every_setting():
    for name in setting_names():
        last_part = name.rpartition(".")[2]
        assert re.search(rf"`{last_part}`|\b{last_part}:", MANUAL), name


def test_every_link_in_the_manual_leads_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("[!.]*/README.md"), *PAGES]:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name} links to {file}"
            if anchor:
                assert anchor in heading_anchors(target), f"{page.name} links to {file}#{anchor}"


def test_every_source_file_that_the_manual_names_exists():
    folders = ("six6_bot", "tests", "benchmarks", "rehearsal", "docs", "examples")
    sources = [path.as_posix() for folder in folders for path in (ROOT / folder).rglob("*.py")]
    for page in [ROOT / "CONTRIBUTING.md", *ROOT.glob("[!.]*/README.md"), *PAGES]:
        for name in re.findall(r"`([\w/]+\.py)`", page.read_text()):
            assert any(source.endswith(f"/{name}") for source in sources), f"{page.name} names {name}"


def test_every_page_that_the_code_names_exists():
    for pattern in (
        "six6_bot/**/*.py",
        "six6_bot/templates/**/*.*",
        "benchmarks/*.py",
        "examples/*.yml",
        ".github/workflows/*.yml",
    ):
        for path in ROOT.glob(pattern):
            for name in re.findall(r"\bdocs/([a-z-]+\.md)", path.read_text()):
                assert (DOCS / name).exists(), f"{path.name} names docs/{name}"
