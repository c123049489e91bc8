"""`six6 install` brings an older workflow up to date, and keeps what its owner has changed."""

import io
import re
from pathlib import Path

import pytest
import yaml

from six6_bot import __version__
from six6_bot.setup.installation.files import TEMPLATES, workflow_text
from six6_bot.setup.installation.pin import Pin
from tests.fakes.deployment import git, six6

WORKFLOW = ".github/workflows/six6.yml"
INSTALL = ("install", "--from", "acme/six6-bot@v2")
RELEASED = workflow_text(Pin("acme/six6-bot", "v1"), "released/0.1.0.yml")
CURRENT = workflow_text(Pin("acme/six6-bot", "v2"))


def commit_workflow(mind, text):
    mind.commit("Add six6", {WORKFLOW: text, ".github/six6.yml": ""})


def updated(mind, text):
    """Commits a workflow and updates it. Returns its new text, and what was printed."""
    commit_workflow(mind, text)
    result = mind.six6(*INSTALL, "--yes")
    assert result.code == 0, result.err
    return (mind.checkout / WORKFLOW).read_bytes().decode(), result.out


def test_the_difference_is_shown_and_nothing_changes_unasked(mind):
    commit_workflow(mind, RELEASED)
    result = mind.six6(*INSTALL)
    assert "+      checks: read" in result.out
    assert "-        uses: acme/six6-bot@v1" in result.out
    assert result.out.rstrip().endswith("To upgrade, run this again with --yes.")
    assert git(mind.checkout, "status", "--porcelain") == ""


@pytest.mark.parametrize(("answer", "expected"), [("y\n", CURRENT), ("\n", RELEASED)], ids=["yes", "no"])
def test_at_a_terminal_it_asks_after_showing_the_difference(mind, monkeypatch, answer, expected):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    commit_workflow(mind, RELEASED)
    monkeypatch.setattr("io.StringIO", Terminal)
    out = six6(mind.checkout, {}, *INSTALL, typed=answer).out
    assert out.index("+      checks: read") < out.index("Make these changes?")
    assert (mind.checkout / WORKFLOW).read_text() == expected


def test_an_untouched_workflow_becomes_what_a_new_install_gets(mind):
    text, _ = updated(mind, RELEASED)
    assert text == CURRENT
    assert f"{WORKFLOW} is up to date" in mind.six6(*INSTALL).out


@pytest.mark.parametrize(
    ("original", "owners"),
    [
        ('"17 * * * *"', '"5 */4 * * *" # to save minutes'),
        ("issues: write # ask, and act on answers", "issues: read"),
        ("      - id: six6\n", "      - run: make notes\n\n      # Ours.\n      - id: six6\n"),
        ("3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1", "v8"),
        ("    timeout-minutes: 12\n", ""),
    ],
)
def test_the_owners_change_is_kept(mind, original, owners):
    assert original in RELEASED
    text, out = updated(mind, RELEASED.replace(original, owners))
    assert text == CURRENT.replace(original, owners)
    assert "You have changed" not in out


def test_the_owners_comment_stays_where_ours_has_changed(mind):
    permission = r"contents: write #.*"
    text, _ = updated(mind, re.sub(permission, "contents: write # agreed with security", RELEASED))
    assert text == re.sub(permission, "contents: write # agreed with security", CURRENT)


def test_a_permission_that_was_added_by_hand_is_not_added_twice(mind):
    text, _ = updated(mind, RELEASED.replace("    steps:\n", "      checks: read\n    steps:\n"))
    assert text.count("checks: read") == 1
    assert yaml.safe_load(text) == yaml.safe_load(CURRENT)


def test_where_both_have_changed_the_owners_stays_and_ours_is_shown(mind):
    text, out = updated(mind, re.sub(r"command: .*", "command: tick", RELEASED))
    assert text == re.sub(r"command: .*", "command: tick", CURRENT)
    assert "You have changed these lines, so they stay as they are:\n\n              command: tick\n" in out
    assert "    command: ${{ inputs.prove" in out


def test_what_the_owner_undoes_after_an_update_is_not_offered_again(mind):
    commit_workflow(mind, re.sub(r" +discussions: read.*\n", "", CURRENT))
    assert "is up to date" in mind.six6(*INSTALL).out


def test_a_workflow_that_a_formatter_rewrote_gets_the_pin_and_is_shown_the_rest(mind):
    rewritten = yaml.safe_dump(yaml.load(RELEASED, Loader=yaml.BaseLoader), indent=4, width=60)
    text, out = updated(mind, rewritten)
    assert text.partition("\n")[2] == rewritten.replace("six6-bot@v1", "six6-bot@v2")
    assert "checks: read" in out.partition("This version would write:")[2]


def test_nothing_is_added_below_a_key_that_the_owner_has_closed(mind):
    commit_workflow(mind, RELEASED.replace("  workflow_dispatch:\n", "  workflow_dispatch: {}\n  # Ours.\n"))
    mind.six6(*INSTALL, "--yes")
    assert yaml.safe_load((mind.checkout / WORKFLOW).read_text())[True]["workflow_dispatch"] == {}


def test_windows_line_breaks_and_a_byte_order_mark_stay(mind):
    text, _ = updated(mind, "\ufeff" + RELEASED.replace("\n", "\r\n"))
    assert text == "\ufeff" + CURRENT.replace("\n", "\r\n")


def test_the_pin_moves_in_every_workflow_and_loses_its_old_version(mind):
    other = ".github/workflows/ask.yaml"
    mind.commit("Ask", {other: "steps:\n  - uses: 'acme/six6-bot@v0' # ours\n  - uses: acme/six6-bot-extra@v1\n"})
    text, _ = updated(mind, RELEASED.replace("six6-bot@v1", f"six6-bot@{'a' * 40} # v0.1.0"))
    assert text == CURRENT
    expected = "steps:\n  - uses: acme/six6-bot@v2 # ours\n  - uses: acme/six6-bot-extra@v1\n"
    assert (mind.checkout / other).read_text() == expected


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("jobs: [", "is not valid YAML"),
        ("", "has no step that uses six6-bot"),
        ("jobs: {run: {steps: [make]}}\n", "has no step that uses six6-bot"),
        (CURRENT.replace(__version__, "99.0.0"), "Upgrade this copy first"),
    ],
    ids=["broken", "empty", "another workflow", "newer"],
)
def test_a_file_that_cannot_be_updated_is_kept_and_the_reason_given(mind, text, complaint):
    commit_workflow(mind, text)
    offered = mind.six6(*INSTALL)
    assert offered.code == 0
    assert complaint in offered.out
    ordered = mind.six6(*INSTALL, "--yes")
    assert ordered.code == 2
    assert complaint in ordered.err
    assert git(mind.checkout, "status", "--porcelain") == ""


def test_the_workflow_of_every_earlier_release_is_kept_to_compare_with():
    changelog = (Path(__file__).parents[2] / "CHANGELOG.md").read_text()
    earlier = set(re.findall(r"(?m)^## (\d\S+)", changelog)) - {__version__}
    assert {path.stem for path in (TEMPLATES / "released").iterdir()} == earlier
