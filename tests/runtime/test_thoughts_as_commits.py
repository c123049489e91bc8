"""Reviewing the state branch: its log, comments on its commits, and reverts."""

import re
import subprocess

import pytest

from tests.fakes.deployment import BRANCH, git, six6
from tests.fakes.model import calls, finding, found, label_of, operations
from tests.fakes.repo import STATUS

pytestmark = pytest.mark.real_git

LOSS = "#2 loses rows because of the chunks in #1, which nobody has released yet, so version two should wait for it"


def commit_about(bot, words):
    return git(bot.origin, "log", "--format=%H", f"--grep={words}", BRANCH).splitlines()[-1]


def comment_on(bot, sha, body, by="owner"):
    bot.repo.comment_on_commit(sha, body, by, message=git(bot.origin, "log", "-1", "--format=%B", sha))


def thoughts(bot):
    """Returns the commits behind the link, oldest first, each as its id and its subject."""
    log = git(bot.origin, "log", "--reverse", "--format=%H %s", BRANCH, "--", "thoughts")
    return [tuple(line.split(" ", 1)) for line in log.splitlines()]


@pytest.fixture
def thinker(bot, repo, model):
    """The bot, after its model has made two findings and a curiosity of the report #2 and the change #1."""
    bot.variables |= model.variables
    repo.merge(repo.open_pull("Read rows in chunks", by="owner"))
    repo.open("Some rows are missing from my quokka export")
    loss = finding(LOSS, "#2", "#1", importance=7) | {"reason": "Every missing row is the last of a chunk"}
    others = [
        finding("The quokka export lacks checksums", "#2"),
        finding("Missing rows look funny", "#2", importance=3),
    ]
    model.script("watcher", calls(("read-issue", {"number": 1})), found(loss, *others), found())
    bot.run()
    return bot


def test_each_conclusion_is_one_commit_and_nothing_else_touches_the_folder(thinker, repo, model):
    thinker.remember("We release on Mondays")
    repo.comment(2, "Here too: the chunks lose rows.", by="another")
    model.script("watcher", found(finding(LOSS, "#2", "#1", importance=7)))
    thinker.run("tick")
    (loss, loss_subject), (_, other_subject) = thoughts(thinker)
    assert loss_subject == f"tick: {LOSS.replace('#2', 'issue 2').replace('#1', 'pull request 1')}"
    assert other_subject == "tick: The quokka export lacks checksums"
    body = git(thinker.origin, "log", "-1", "--format=%b", loss)
    assert "Why: Every missing row is the last of a chunk." in body
    assert "/owner/project/issues/2" in body
    [name] = git(thinker.origin, "show", "--format=", "--name-only", loss).splitlines()
    assert name.startswith("thoughts/2026/03/02-")


@pytest.mark.slow
def test_what_has_faded_is_shown_to_the_model_and_is_no_thought_a_second_time(thinker, repo, model, clock):
    before = thoughts(thinker)
    clock.advance(days=10)
    repo.comment(2, "Still missing in the new version.", by="another")
    model.script("watcher", found(finding(f"It persists: {LOSS}", "#2", "#1", importance=7)))
    assert "It persists" in thinker.run("tick").out
    assert f"Said before, so no news: {LOSS}" in model.prompt("watcher")
    assert thoughts(thinker) == before


def test_an_idea_and_a_conclusion_on_a_findings_evidence_are_kept_but_are_no_thoughts(bot, repo, model, clock):
    def conclude(request):
        evidence = re.findall(r"\[([ep]\d)\]", request["messages"][1]["content"])
        return operations({"op": "conclude", "text": "A cold gasket leaks at lid and spout", "evidence": evidence})

    bot.variables |= model.variables
    repo.open("The cold gasket leaks at the lid", by="ann")
    clock.advance(days=1)
    repo.comment(repo.open("The cold gasket leaks at the spout", by="bob"), "The gasket leaks whenever it is cold.")
    cause = finding("Both leaks come from the gasket", "#1", "#2")
    model.script("watcher", found(cause), found())
    model.script("dreamer", found(cause | {"topic": "Fit a silicone gasket"}), found())
    bot.run()
    model.script("meditation", conclude)
    clock.advance(days=1)
    bot.run()
    assert len(bot.seeds()) == 1
    assert "leaks at lid and spout" in bot.read("MEMORY.md")
    assert [subject for _, subject in thoughts(bot)] == ["tick: Both leaks come from the gasket"]


def test_an_idea_on_the_threads_that_a_finding_names_is_no_thought(bot, repo, model):
    bot.variables |= model.variables
    repo.open("The cold gasket leaks at the lid", by="ann")
    repo.open("The cold gasket leaks at the spout", by="bob")
    model.script("watcher", found(finding("The spout has the fault of #1", "#2")), found())
    idea = finding("Both leaks come from the gasket", "#1", "#2") | {"topic": "Fit a silicone gasket"}
    model.script("dreamer", found(idea), found())
    bot.run()
    assert len(bot.seeds()) == 1
    assert [subject[:20] for _, subject in thoughts(bot)] == ["tick: The spout has "]


def test_a_search_of_the_log_leaves_out_reading_and_sending(bot):
    bot.asked()
    subjects = git(bot.origin, "log", "--format=%s", "--invert-grep", "--grep=^Bookkeeping: yes", BRANCH)
    assert "CI on main has failed" in subjects
    assert "senses: " in bot.log()
    assert "senses: " not in subjects


def test_the_status_issue_and_the_readme_link_to_them(bot, repo):
    link = f"(https://github.com/owner/project/commits/{BRANCH}/thoughts)"
    assert link in repo.threads[STATUS]["body"]
    assert link in bot.read("README.md")


def test_water_sows_a_finding_and_then_waters_that_seed(thinker):
    maturities = []
    for _ in range(2):
        comment_on(thinker, thoughts(thinker)[0][0], "/six6 water")
        thinker.run()
        [seed] = thinker.seeds()
        maturities.append(seed["maturity"])
    assert seed["description"] == LOSS
    assert maturities[0] < maturities[1]


@pytest.mark.parametrize(
    ("title", "importance"),
    [("Totals look odd", 7), ("Crash when totals are shown", 7), ("Crash when totals are shown", 8)],
    ids=["a line of its own", "a remark", "a warning"],
)
def test_rejecting_a_thought_takes_it_off_the_brief_and_leaves_its_report_there(
    bot, repo, model, clock, title, importance
):
    bot.variables |= model.variables
    repo.open(title)
    model.script("watcher", found(finding("The totals suffer from rounding", "#1", importance=importance)), found())
    assert "rounding" in bot.run().out
    comment_on(bot, thoughts(bot)[0][0], "/six6 reject")
    assert "rounding" not in bot.run().out.partition("Muted: ")[0]
    assert "I muted" in repo.commit_comments[-1]["body"]
    clock.advance(days=4)
    brief = bot.run().out.partition("Muted: ")[0]
    assert title in brief
    assert "rounding" not in brief


def test_a_reminder_or_a_routine_under_a_thought_names_it(thinker):
    for words in ("remind me tomorrow", "research this", "every friday check this"):
        comment_on(thinker, thoughts(thinker)[0][0], f"/six6 {words}")
    thinker.run()
    stored = thinker.json("data/reminders.json")
    texts = [each["text"] for each in stored["reminders"] + stored["routines"]]
    assert ["loses rows because of the chunks" in text for text in texts] == [True] * 3


def test_removed_words_leave_the_tip_with_no_change_to_the_folder_and_cannot_be_watered_back(thinker, repo):
    before = thoughts(thinker)
    repo.delete(2)
    thinker.run()
    comment_on(thinker, before[1][0], "/six6 water")
    thinker.run()
    assert "no longer hold" in repo.commit_comments[-1]["body"]
    assert thoughts(thinker) == before
    with pytest.raises(subprocess.CalledProcessError, match="status 1"):
        git(thinker.origin, "grep", "quokka", BRANCH)


def test_a_run_fetches_no_earlier_thought(thinker):
    clone = thinker.clone()
    six6(clone, thinker.variables | {"SIX6_NOW": thinker.clock.tick()}, "run", "--live")
    assert (clone / ".six6/live/MEMORY.md").exists()
    assert not (clone / ".six6/live/thoughts").exists()


@pytest.mark.parametrize(("by", "is_a_thought"), [("another", True), ("owner", False)])
def test_a_fact_can_be_reverted_and_is_no_thought_if_a_maintainer_said_it(
    thinker, repo, model, clock, by, is_a_thought
):
    repo.comment(2, "Exports are limited to one sheet by design.", by=by)
    thinker.run()

    def meditate(request):
        evidence = [label_of(request, "one sheet")]
        return operations({"op": "add", "text": "Exports are limited to one sheet", "evidence": evidence})

    model.script("meditation", meditate, operations())
    clock.advance(days=1)
    thinker.run()
    repo.open("The header is doubled")
    model.script("watcher", found(finding("Each chunk repeats the header", "#3")), found())
    thinker.run("tick")
    commit = git(thinker.origin, "log", "--format=%H", "-Sone sheet", BRANCH, "--", "MEMORY.md")
    assert (commit in dict(thoughts(thinker))) == is_a_thought
    assert "one sheet" in thinker.read("MEMORY.md")

    clone = thinker.clone(f"--branch={BRANCH}")
    git(clone, "revert", "--no-edit", commit)
    git(clone, "push", "--quiet")
    thinker.run("meditate")
    assert "one sheet" not in thinker.read("MEMORY.md")


def test_reverting_one_facts_commit_forgets_it_for_good(bot, clock):
    bot.six6("note", "Decided: we release on Mondays")
    bot.six6("note", "Decided: the logo stays green")
    clock.advance(days=1)
    bot.run()
    bot.remember("The manual is in English")
    clone = bot.clone(f"--branch={BRANCH}")
    commit = git(clone, "log", "--format=%H", "-Sthe logo stays green", "--", "MEMORY.md")
    git(clone, "revert", "--no-edit", commit)
    git(clone, "push", "--quiet")
    for _ in range(2):
        clock.advance(days=1)
        bot.run("meditate")
    assert len(bot.facts()) == 2
    assert "logo" not in bot.read("MEMORY.md")


def test_a_writers_command_under_a_commit_refers_to_its_thought_and_is_answered_once(bot, repo):
    bot.remember("We release on Mondays")
    comment_on(bot, commit_about(bot, "release on Mondays"), "/six6 forget")
    bot.run()
    bot.run()
    assert not bot.facts()
    [_, reply] = repo.commit_comments
    assert "Forgot" in reply["body"]


def test_a_strangers_command_under_a_commit_is_not_obeyed(bot, repo):
    bot.remember("We release on Mondays")
    comment_on(bot, commit_about(bot, "release on Mondays"), "/six6 forget", by="stranger")
    bot.run()
    assert len(bot.facts()) == 1
    assert len(repo.commit_comments) == 1


def test_a_command_under_one_of_the_projects_own_commits_is_passed_over(bot, repo):
    repo.comment_on_commit("c0ffee" * 6, "/six6 remember Nothing", message="Fix the lid")
    bot.run()
    assert not bot.facts()
