"""Damaged state and failing modules cost nothing that a person wrote, and stop nothing else."""

import json

import pytest

from tests.fakes.deployment import git, six6


def test_a_bad_line_is_named_set_aside_whole_and_blocks_nothing(mind):
    mind.run()
    mind.append("data/inbox.jsonl", '{"type": "escalation", "msg": "cut of', "", {"type": "escalation", "msg": "Move?"})
    result = mind.six6("validate")
    assert result.code == 1
    assert result.out.startswith("data/inbox.jsonl:1: Invalid JSON")
    assert mind.six6("doctor").code == 1
    assert "Act on this? Move" in mind.run().out
    [dead_letter] = mind.lines("deadletter/inbox-deadletter.jsonl")
    assert dead_letter["item"] == '{"type": "escalation", "msg": "cut of'
    assert dead_letter["reason"].startswith("data/inbox.jsonl:1:")
    assert mind.six6("validate").code == 0
    assert mind.json("data/health.json")["status"] == "warn"


def test_a_bad_signal_is_set_aside(mind):
    mind.run()
    [shard] = mind.base.glob("data/signals/*/*.jsonl")
    mind.append(shard.relative_to(mind.base), "<<<<<<< HEAD")
    mind.run()
    assert mind.lines("deadletter/signals-deadletter.jsonl")[0]["item"] == "<<<<<<< HEAD"
    assert mind.six6("validate").code == 0


@pytest.mark.real_git
def test_a_cut_off_document_is_kept_and_restored_from_the_branchs_history(bot, repo):
    repo.open("Crash")
    bot.run()
    good = bot.json("subconscious.json")
    bot.edit_state("subconscious.json", lambda text: text[:50])
    bot.edit_state("MEMORY.md", lambda text: text + "A later edit\n")
    bot.run()
    assert bot.json("subconscious.json") == good
    assert "deadletter/subconscious.json.damaged-" in git(bot.origin, "ls-tree", "-r", "--name-only", "six6-state")


def test_a_local_mind_restores_its_spare_copy(mind):
    mind.run()
    ticks = mind.json("subconscious.json")["tick_count"]
    (mind.base / "subconscious.json").write_text('{"version": 1, "tick_co')
    assert "subconscious.json:1" in mind.six6("validate").out
    mind.run()
    assert ticks > 0
    assert mind.json("subconscious.json")["tick_count"] == ticks


def test_a_newer_format_is_refused_untouched(bot):
    bot.edit_state("data/format.json", lambda _: json.dumps({"format": 99}))
    head = bot.head
    bot.repo.ci("failure", "failure")
    assert "Upgrade six6-bot" in bot.run(code=1).err
    assert bot.head == head


def test_a_failing_module_is_rolled_back_and_the_others_go_on(bot, repo, monkeypatch):
    number = bot.asked()
    findings = bot.read("data/findings.json")
    monkeypatch.setattr("six6_bot.modules.tick.work.advance_reader", lambda *_: 1 / 0)
    repo.open("Crash")
    repo.comment(number, "no")
    assert "tick failed and was rolled back: ZeroDivisionError" in bot.run(code=1).err
    assert bot.read("data/findings.json") == findings
    assert repo.issues[number]["state"] == "closed"
    monkeypatch.undo()
    assert "Crash" in bot.run().out


def test_tasks_appended_during_a_run_all_survive(local_bot_with_model, repo, model):
    tasks = [{"type": "x-todo", "msg": str(index)} for index in range(10)]
    usual_reply = model.scripts["judge"][0]

    def append_tasks_meanwhile(_):
        local_bot_with_model.append("data/inbox.jsonl", *tasks)
        return usual_reply

    model.script("judge", append_tasks_meanwhile)
    repo.ci("failure", "failure")
    local_bot_with_model.run()
    local_bot_with_model.run()
    archived = local_bot_with_model.lines("data/archive/inbox-2026-03.jsonl")
    assert [task for task in archived if task["type"] == "x-todo"] == tasks


def git_state(clone):
    """Returns what git says of a clone's files, references and configuration."""
    return [git(clone, "status", "--porcelain"), git(clone, "for-each-ref"), git(clone, "config", "-l")]


@pytest.mark.real_git
def test_the_checkout_is_never_touched_and_the_two_minds_never_mix(bot, repo):
    clone = bot.clone()
    (clone / "README.md").write_text("Work in progress")
    before = git_state(clone)
    variables = bot.variables | {"SIX6_NOW": bot.clock.tick()}
    repo.ci("failure", "failure")
    assert six6(clone, variables, "run").code == 0
    assert not repo.issues
    assert six6(clone, variables, "comment", 1, "no").code == 0
    assert six6(clone, variables, "run", "--live").code == 0
    assert len(repo.issues) == 1
    assert bot.decision()["status"] == "open"
    assert git_state(clone) == before


def test_what_a_person_wrote_in_now_and_the_readme_is_kept(mind):
    mind.append("NOW.md", "# Mine", "Call the bank.")
    mind.append("README.md", "My notes")
    mind.commit('Revert "One"')
    mind.run()
    mind.commit('Revert "Two"')
    mind.run()
    assert mind.read("NOW.md").startswith("# Mine\nCall the bank.\n")
    assert mind.read("NOW.md").count("One") == 1
    assert mind.read("NOW.md").count("Two") == 1
    assert mind.read("README.md") == "My notes\n"


def test_the_daily_log_follows_the_configured_zone_across_daylight_saving(mind):
    mind.settings("timezone: America/Los_Angeles\n")
    for moment in ("2026-03-08T07:30:00Z", "2026-03-09T07:30:00Z"):
        mind.append("data/inbox.jsonl", {"type": "topic-lab-event", "topic": moment})
        mind.run(SIX6_NOW=moment)
    assert "- **[23:30:00]** autoloop" in mind.read("memory/2026-03-07.md")
    assert "- **[00:30:00]** autoloop" in mind.read("memory/2026-03-09.md")
