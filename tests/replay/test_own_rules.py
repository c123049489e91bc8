"""`six6 replay` says what each rule of one's own would have matched and asked."""

import json

import pytest

from tests.fakes.deployment import six6

DRAFT = """\
attention: {issues_per_week: 1}
rules:
  disabled: [unused]
  own:
    - name: lids
      when: {title: lid}
      say: "{author} wrote of a lid."
      ask: {question: "Label {thread}?", options: [{label: lid}]}
    - {name: bugs, when: {labels: bug}, say: A bug.}
    - {name: unused, when: {kind: issue}, say: An issue.}
"""


@pytest.fixture
def replay(tmp_path):
    """A function that replays four issues, one a day, with a draft of the settings."""
    (tmp_path / "draft.yml").write_text(DRAFT)
    (tmp_path / "history/issues").mkdir(parents=True)
    for number, title in enumerate(["The lid rattles", "Add a spout", "A red lid", "Lid too hot"], 1):
        issue = {
            "id": number,
            "number": number,
            "title": title,
            "state": "open",
            "user": {"login": f"user-{number}"},
            "html_url": f"https://example.invalid/a/b/issues/{number}",
            "created_at": f"2026-03-0{number}T09:00:00Z",
        }
        (tmp_path / f"history/issues/{number}.json").write_text(json.dumps(issue))
    command = ["replay", "history", "--step", "1d", "--settings", "draft.yml"]
    return lambda *flags: six6(tmp_path, {"SIX6_NOW": "2026-03-22T09:00:00Z"}, *command, *flags)


@pytest.mark.slow
def test_the_text_has_each_rule(replay):
    text = replay().out
    assert "lids matched 3 threads, at most 3 at a time." in text
    assert "it would have asked 1 question." in text
    assert '#3 "A red lid". user-3 wrote of a lid.' in text
    assert "bugs matched nothing." in text
    assert text.count("does not say when threads got their labels") == 1
    assert "unused is switched off" in text


@pytest.mark.slow
def test_the_json_has_each_rule(replay):
    lids, bugs, unused = replay("--json").json["own_rules"]
    assert (lids["name"], lids["matched"], lids["threads"], lids["questions"]) == ("lids", 3, [1, 3, 4], 1)
    assert [example["number"] for example in lids["examples"]] == [1, 3, 4]
    assert (bugs["matched"], bugs["questions"], bugs["undated"]) == (0, None, ["labels"])
    assert unused["disabled"]
