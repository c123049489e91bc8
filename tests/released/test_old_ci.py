"""What a release knew of CI survives the upgrade, even where GitHub no longer has the logs and the jobs."""

import pytest

from tests.released.test_live_state import question

pytestmark = pytest.mark.slow

AT = "2027-04-09T09:03:02Z"
EPOCH = 1807261382
WEB = "https://github.com/owner/project"
OF_THE_RUN = {"v": 2, "at": AT, "repo": "owner/project", "subject": "owner/project:workflow:140", "number": 1149}
JOB = {
    "id": "owner/project:run:1149:1:job:7",
    "kind": "failed_job",
    "title": "test",
    "excerpt": "Error: too cold",
    "state": "failure",
    "facts": {
        "attempt": 1,
        "failed_jobs": 1,
        "step": "Boil",
        "headline": "too cold",
        "left_out": 0,
        "fingerprint": "f",
    },
}
COMMITS = {
    "id": "owner/project:run:1149:1:commits",
    "kind": "commit_range",
    "title": "000047b...000047d",
    "excerpt": f"{'c' * 40}\twriter\tSave power",
    "facts": {"total": 3, "green_url": f"{WEB}/actions/runs/1147"},
}
FLAKE = {
    "id": "owner/project:flake:8",
    "kind": "flake",
    "title": "lint",
    "facts": {"workflow": "CI", "runs": 4, "counted_from": EPOCH - 60, "counted_to": EPOCH},
}


def add_signals(bot, *signals):
    shard = max(name for name in bot.remote.head.files if name.startswith("data/signals/2"))
    head = bot.json("data/cursors.json")["head"]
    bot.append(shard, *(OF_THE_RUN | signal | {"seq": seq} for seq, signal in enumerate(signals, head + 1)))


def test_failed_jobs_commits_and_counted_flakes_survive(upgraded):
    add_signals(upgraded, JOB, COMMITS, FLAKE)
    upgraded.run()
    brief = " ".join(upgraded.six6("status", "--all").out.split())
    assert 'The job "test" failed at "Boil": too cold. 3 commits since the last green run.' in brief
    assert 'The job "lint" of CI is flaky: it failed and then passed on the same commit in 1 of 4 runs' in brief


def test_a_damaged_signal_holds_nothing_up(upgraded):
    add_signals(upgraded, JOB | {"facts": {}}, COMMITS | {"excerpt": "no tabs"}, FLAKE | {"id": "flake"})
    assert "CI on main has failed 2 times" in upgraded.run().out


def test_a_no_to_the_open_question_holds_while_the_streak_grows(upgraded):
    upgraded.repo.order("reject", question(upgraded, "CI keeps failing")["issue_number"])
    upgraded.run()
    upgraded.clock.advance(days=8)
    upgraded.repo.ci("failure")
    upgraded.run()
    assert "has failed 3 times" in upgraded.findings("ci")[0]["summary"]
    assert question(upgraded, "CI keeps failing")["status"] == "rejected"


def test_the_open_question_is_withdrawn_by_a_green_run(upgraded):
    upgraded.repo.ci("success")
    upgraded.run()
    assert "green again" in upgraded.repo.bot_comments(question(upgraded, "CI keeps failing")["issue_number"])[-1]
