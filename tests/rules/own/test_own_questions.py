"""A rule of one's own in whole runs: it asks within the budget, and acts only on a yes."""

import pytest

from six6_bot.rules.own.rule import OwnRule

SETTINGS = """\
rules:
  own:
    - name: lids
      when: {kind: issue, title: lid}
      say: "It is about a lid: {title}"
      next_step: Pass it on.
      priority: low
      ask:
        question: Send {thread} to the lid makers?
        options:
          - {name: Send it away, comment: "Please ask the lid makers, @{author}.", label: lid, close: not-planned}
          - assign: whoever-answers
"""


@pytest.fixture
def report(bot, repo):
    """The number of an issue that was read before the rule was written, and about which the rule has asked."""
    number = repo.open("The lid rattles", by="potter")
    bot.run()
    bot.settings(SETTINGS)
    bot.run()
    return number


@pytest.fixture
def question(report, repo):
    [issue] = repo.bot_issues()
    return issue


def test_nothing_is_done_before_the_yes_and_all_of_it_after(report, question, bot, repo):
    assert question["title"] == f'Send issue {report} "The lid rattles" to the lid makers?'
    assert "@potter" not in question["body"]
    assert repo.comments_on(report) + repo.events_on(report) == []
    repo.comment(question["number"], "yes")
    bot.run()
    bot.run()
    [comment] = repo.bot_comments(report)
    assert comment.startswith("Please ask the lid makers, @potter.")
    assert [label["name"] for label in repo.issues[report]["labels"]] == ["lid"]
    assert repo.issues[report]["state_reason"] == "not_planned"
    assert question["state"] == "closed"


def test_the_thread_goes_to_whoever_answers(report, question, bot, repo):
    repo.comment(question["number"], "2")
    bot.run()
    assert [person["login"] for person in repo.issues[report]["assignees"]] == ["owner"]


def test_a_no_holds_when_the_rule_is_reworded(question, bot, repo, clock):
    repo.comment(question["number"], "no")
    bot.run()
    clock.advance(days=10)
    bot.settings(SETTINGS.replace("about a lid", "about a cover").replace("Send {", "Pass {"))
    assert "rule lids" not in bot.run().out
    assert repo.bot_issues() == [question]


def test_a_yes_does_nothing_once_the_thread_no_longer_matches(report, question, bot, repo):
    repo.retitle(report, "The spout rattles", by="potter")
    repo.comment(question["number"], "yes")
    bot.run()
    assert repo.issues[report]["state"] == "open"
    assert repo.bot_comments(question["number"])[0].startswith("It no longer matches the rule `lids`")


@pytest.mark.parametrize(
    ("settings", "why"),
    [
        ("timezone: UTC", "or that rule was removed"),
        (SETTINGS + "  disabled: [lids]", "The rule `lids` is switched off"),
        (SETTINGS.partition("      ask:")[0], "no longer has a question"),
    ],
)
def test_a_change_of_the_settings_withdraws_the_question(question, bot, repo, settings, why):
    bot.settings(settings)
    bot.run()
    assert why in repo.bot_comments(question["number"])[0]
    assert question["state"] == "closed"


def test_a_question_that_waits_for_the_budget_gets_the_present_options(bot, repo):
    repo.open("The lid rattles")
    bot.settings(SETTINGS + "attention: {issues_per_week: 0}")
    assert "It is about a lid" in bot.run().out
    assert repo.bot_issues() == []
    bot.settings(SETTINGS.replace("label: lid", "label: upstream"))
    bot.run()
    assert 'as "upstream"' in repo.bot_issues()[0]["body"]


def test_many_matches_take_no_place_from_a_severe_report(bot, repo, clock):
    bot.settings(SETTINGS + "attention: {issues_per_week: 1}")
    for number in range(22):
        repo.open(f"Paint lid {number}", by="owner")
    bot.run()
    repo.open("Crash when the kettle boils")
    clock.advance(days=8)
    bot.run()
    assert [issue["title"].split()[0] for issue in repo.bot_issues()] == ["Send", "Who"]


def test_a_contributor_from_long_ago_is_not_new(bot, repo):
    bot.settings("rules: {own: [{name: new, when: {author: first-time}, say: Hello.}]}")
    repo.open("Add a handle", by="regular", pull_request={}, author_association="CONTRIBUTOR")
    number = repo.open("Add a spout", by="potter", pull_request={})
    bot.run()
    assert [finding["evidence"][0]["label"] for finding in bot.findings("new")] == [f"#{number}"]


def test_a_title_stays_inert(bot, repo):
    bot.settings(SETTINGS)
    repo.open("lid @victim [x](https://example.invalid) <img src=x> {labels}")
    bot.run()
    [question] = repo.bot_issues()
    assert "{labels}" in question["title"]
    assert "@victim" not in question["title"]
    for live in ("@victim", "https://example.invalid", "<img"):
        assert live not in question["body"]
        assert live not in bot.read("README.md")


def test_a_watched_projects_thread_gets_a_line_and_no_change_anywhere(bot, repo, github):
    watched = github.repo("upstream/tool")
    watched.open("The lid rattles")
    bot.settings(SETTINGS + "watch: [upstream/tool]")
    assert "It is about a lid" in bot.run().out
    assert repo.bot_issues() == []
    assert watched.comments + watched.events == []


def test_one_that_raises_keeps_its_question_and_stops_no_other(question, bot, monkeypatch):
    find = OwnRule.find
    monkeypatch.setattr(OwnRule, "find", lambda rule, given: 1 / 0 if rule.name == "lids" else find(rule, given))
    bot.settings(SETTINGS + "    - {name: others, when: {kind: issue}, say: Look.}")
    assert "The rule `lids` failed" in bot.run().out
    assert len(bot.findings("others")) == 1
    assert question["state"] == "open"
