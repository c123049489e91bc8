"""What the manual shows as the bot's words is what the bot says, when a reader does as the page tells them."""

import re
import runpy
import shlex
import textwrap

import pytest
import yaml

from docs.generate import DOCS
from six6_bot.rules import RULES
from tests.fakes.deployment import BRANCH, git, six6
from tests.fakes.model import calls, completion, finding, found
from tests.fakes.repo import STATUS


def section(page, heading=""):
    """Returns a page's text from a heading to the next, or with no heading the whole page."""
    text = (DOCS / page).read_text()
    return text.split(f"## {heading}\n")[1].partition("\n## ")[0] if heading else text


def blocks(page, language, heading=""):
    """Returns the text of each fenced block in that language."""
    found = re.findall(rf"(?s)```{language}\n(.*?)```", section(page, heading))
    return [textwrap.dedent(block) for block in found]


def as_read(text):
    """Returns a text without its links' addresses and its emphasis, as a reader sees it."""
    return re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", text).replace("**", "")


def assert_says(output, shown):
    for line in shown.splitlines():
        assert line.strip() in as_read(output)


@pytest.mark.real_git
def test_from_a_fork_to_the_first_answer_routine_and_thought(new_bot, repo, github, model, clock):
    [settings] = blocks("fork.md", "yaml")
    question, routine, rejection = re.findall(r"`(/six6 [^`]+)`", section("fork.md"))
    answer, confirmation, thought = blocks("fork.md", "text")
    project = github.repo("owner/tinycsv")
    project.merge(project.open_pull("Read rows in chunks", by="owner"))
    new_bot.commit("Fork six6-bot", {"six6_bot/__init__.py": ""})
    new_bot.variables |= model.variables
    new_bot.settings(settings)
    new_bot.run()
    assert "I watch owner/tinycsv" in repo.threads[STATUS]["body"]
    assert f"[My thoughts]({repo.web}/commits/{BRANCH}/thoughts)" in repo.threads[STATUS]["body"]

    look_it_up = calls(("read-issue", {"number": 1}))
    model.script("assistant", look_it_up, completion({"answer": answer, "sources": ["#1"]}))
    talk = repo.open("Hello", question, by="owner")
    new_bot.run("autoloop")
    assert len(repo.bot_reactions) == 1
    assert_says(repo.bot_comments(talk)[0], answer)
    assert "/owner/tinycsv/pull/1" in repo.bot_comments(talk)[0]

    repo.comment(talk, routine)
    new_bot.run("autoloop")
    assert_says(repo.bot_comments(talk)[1], confirmation)

    project.open("Some rows are missing", "A file of 5,000 rows gives only 4,931.")
    loss = finding("#2 loses rows because of the chunks in #1", "#2", "#1")
    model.script("watcher", look_it_up, found(loss | {"reason": "Every missing row is the last of a chunk"}), found())
    clock.advance(days=1)
    assert "loses rows" in new_bot.run().out
    assert 'my report on "sum up what was merged"' in repo.bot_comments(talk)[2]
    commit, message = git(new_bot.origin, "log", "--format=%H %B", BRANCH, "--", "thoughts").split(" ", 1)
    assert_says(message, thought)

    repo.comment_on_commit(commit, rejection, "owner", message=message)
    clock.advance(hours=1)
    assert "nothing needs you" in new_bot.run().out
    assert "I muted" in repo.commit_comments[-1]["body"]
    assert [request for request in github.writes if "tinycsv" in request] == []


def test_the_readmes_conversation(bot, repo, model):
    said, shown = blocks("../README.md", "text")[0].removeprefix("you:").split("six6:")
    remember = {"name": "remember", "argument": "We release on Fridays."}
    remind = {"name": "remind", "argument": "me on Thursday to write the notes"}
    model.script("interpreter", completion({"commands": [remember, remind]}))
    talk = repo.open("Hello", f"/six6 {said.strip()}", by="owner")
    bot.run(**model.variables)
    assert_says(repo.bot_comments(talk)[0], shown.replace("fact-adc73d1c", bot.lines("data/facts.jsonl")[0]["id"]))


@pytest.mark.slow
def test_a_question_and_its_answer(new_bot, repo, clock):
    asked, reply = blocks("decisions.md", "text")
    repo.access["octocat"] = "write"
    repo.associations["octocat"] = "COLLABORATOR"
    repo.merge(repo.open_pull("Share one timer between pots", by="octocat"))
    new_bot.run()

    clock.advance(hours=4)
    repo.open("Crash with two pots", "It crashes when I start a second pot. I bisected it to #1.")
    new_bot.run()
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
    assert "Assign octocat" in new_bot.read("MEMORY.md")


def test_the_quieter_start_asks_nothing(new_bot, repo):
    [settings] = blocks("decisions.md", "yaml", "The attention budget")
    new_bot.settings(settings)
    repo.ci("failure", "failure")
    new_bot.run()
    assert [thread["title"] for thread in repo.threads.values()] == ["six6 status"]


@pytest.mark.slow
def test_one_persons_notes(mind, clock):
    [commands] = blocks("install.md", "sh", "For your own notes")
    for command in commands.splitlines():
        assert mind.six6(*shlex.split(command)[1:]).code == 0
    for note in ("Still no offline manual", "A printed copy of the manual would do"):
        clock.advance(days=1)
        mind.six6("note", note)
    clock.advance(days=2)
    [shown] = blocks("install.md", "text")
    assert_says(mind.run().out, shown)


@pytest.mark.slow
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
    settings, workflow = blocks("decisions.md", "yaml", "Handing over to a coding agent")
    bot.settings(settings)
    repo.startable_workflows.add("agent.yml")
    question = bot.asked()
    option = re.search(r"(\d)\. \*\*Start the workflow", repo.threads[question]["body"])[1]
    repo.comment(question, option)
    bot.run()
    [(_, inputs)] = repo.started_workflows
    triggers = yaml.safe_load(workflow)[True]  # YAML reads the key `on` as True.
    assert set(inputs) == set(triggers["workflow_dispatch"]["inputs"])
