"""What the manual shows as the bot's words is what the bot says, when a reader does as the page tells them."""

import re
import runpy
import shlex

import yaml

from docs.generate import DOCS
from six6_bot.rules import RULES
from tests.fakes.deployment import six6


def blocks(page, language):
    """Returns the text of each fenced block in that language."""
    return re.findall(rf"(?s)```{language}\n(.*?)```", (DOCS / page).read_text())


def as_read(text):
    """Returns a text without its links' addresses and its emphasis, as a reader sees it."""
    return re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", text).replace("**", "")


def assert_says(output, shown):
    for line in shown.splitlines():
        assert line.strip() in as_read(output)


def test_the_first_week(new_bot, repo, clock):
    line, asked, reply, fact = blocks("first-week.md", "text")
    repo.merge(repo.open_pull("Share one timer between pots", by="writer"))
    new_bot.run()

    clock.advance(hours=4)
    repo.open("Crash with two pots", "It crashes when I start a second pot. I bisected it to #1.")
    assert_says(new_bot.run().out, line)
    assert repo.bot_issues() == []

    clock.advance(hours=49)
    new_bot.run()
    [question] = repo.bot_issues()
    assert_says(f"{question['title']}\n{question['body']}", asked)

    repo.comment(question["number"], "yes")
    new_bot.run()
    assert_says(repo.bot_comments(question["number"])[0], reply)

    clock.advance(days=1)
    new_bot.run()
    assert_says(new_bot.read("MEMORY.md"), fact)


def test_the_quieter_start_asks_nothing(new_bot, repo):
    [settings] = blocks("first-week.md", "yaml")
    new_bot.settings(settings)
    repo.ci("failure", "failure")
    new_bot.run()
    assert [thread["title"] for thread in repo.threads.values()] == ["six6 status"]


def test_one_persons_notes(mind, clock):
    [commands] = blocks("notes.md", "sh")
    for command in commands.splitlines():
        assert mind.six6(*shlex.split(command)[1:]).code == 0
    for note in ("Still no offline manual", "A printed copy of the manual would do"):
        clock.advance(days=1)
        mind.six6("note", note)
    clock.advance(days=2)
    [shown] = blocks("notes.md", "text")
    assert_says(mind.run().out, shown)


def test_the_sample_rule_puts_a_line_in_the_demos_brief(tmp_path, clock):
    sample = tmp_path / "unowned.py"
    sample.write_text(blocks("../CONTRIBUTING.md", "python")[0])
    runpy.run_path(str(DOCS.parent / "examples/demo.py"))["write_history"](tmp_path / "history", clock.now)
    RULES.append(runpy.run_path(str(sample))["Unowned"]())
    try:
        result = six6(tmp_path, {"SIX6_NOW": clock.stamp()}, "replay", "history", "--step", "6h", "--base-dir", "out")
    finally:
        RULES.pop()
    assert "#1 Support Fahrenheit in the status line has no owner" in result.out


def test_the_coding_agents_workflow_declares_the_inputs_that_it_is_started_with(bot, repo):
    settings, workflow = blocks("changes.md", "yaml")
    bot.settings(settings)
    repo.startable_workflows.add("agent.yml")
    question = bot.asked()
    option = re.search(r"(\d)\. \*\*Start the workflow", repo.threads[question]["body"])[1]
    repo.comment(question, option)
    bot.run()
    [(_, inputs)] = repo.started_workflows
    triggers = yaml.safe_load(workflow)[True]  # YAML reads the key `on` as True.
    assert set(inputs) == set(triggers["workflow_dispatch"]["inputs"])
