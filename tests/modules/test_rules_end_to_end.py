"""The rules in whole runs: from what happens on GitHub or in the checkout to the findings and the brief."""

from datetime import timedelta

import pytest


@pytest.mark.parametrize(
    ("conclusions", "run_fields", "red"),
    [
        (["failure"], {}, False),
        (["failure", "success", "failure"], {}, False),
        (["failure", "cancelled", "timed_out"], {}, True),
        (["failure", "failure"], {"head_branch": "topic"}, False),
        (["failure", "failure"], {"event": "pull_request"}, False),
        (["failure", "failure"], {"name": "six6 tick"}, False),
    ],
)
def test_ci_is_red_after_two_failures_in_a_row_on_the_default_branch(local_bot, repo, conclusions, run_fields, red):
    repo.ci(*conclusions, **run_fields)
    local_bot.run()
    assert bool(local_bot.findings("ci")) == red


def test_a_rerun_that_passes_clears_the_fault(local_bot, repo):
    repo.ci("failure", "failure")
    local_bot.run()
    repo.runs[-1].update(run_attempt=2, conclusion="success")
    local_bot.run()
    assert not local_bot.findings("ci")


@pytest.mark.parametrize(
    "react",
    [
        lambda repo: repo.comment(1, "Thanks."),
        lambda repo: repo.label(1, "bug"),
        lambda repo: repo.close(1, by="user"),
        lambda repo: repo.open("Fix the lid", "Fixes #1", by="owner", pull_request={}),
    ],
)
def test_a_report_that_is_being_handled_leaves_the_brief(local_bot, repo, react):
    repo.open("Crash when the lid opens")
    local_bot.run()
    assert local_bot.findings("report")
    react(repo)
    assert "nothing needs you" in local_bot.run().out


def test_a_bot_a_bystander_and_an_issue_form_are_no_maintainers(local_bot, repo):
    repo.open("Crash when the lid opens")
    repo.label(1, "bug", by="user")
    repo.label(1, "triage", by="labeller[bot]")
    repo.comment(1, "Thanks for the report!", by="greeter[bot]")
    repo.comment(1, "Same here", by="bystander")
    local_bot.run()
    assert local_bot.findings("report")


def test_an_ordinary_report_shows_after_three_days_and_until_it_is_dormant(local_bot, repo, clock):
    repo.open("Document the descaling command")
    clock.advance(days=2)
    assert "descaling" not in local_bot.run().out
    clock.advance(days=2)
    assert "descaling" in local_bot.run().out
    clock.advance(days=170)
    local_bot.run()
    assert "descaling" in local_bot.read("README.md").partition("<details>")[2]
    clock.advance(days=10)
    local_bot.run()
    assert "descaling" not in local_bot.six6("status", "--all").out


def test_an_open_fault_never_fades_and_no_cap_hides_it(local_bot, repo, clock):
    for index in range(8):
        repo.open(f"Crash number {index}", by=f"user{index}")
    local_bot.settings("attention:\n  issues_per_week: 0\n")
    local_bot.run()
    clock.advance(days=40)
    repo.comment(1, "Anyone?", by="user0")
    brief = local_bot.run().out
    for number in range(1, 9):
        assert f"#{number}" in brief
    entries = local_bot.json("subconscious.json")["active_threads"]
    assert [entry["strength"] for entry in entries] == [3, 3, 3, 3, 3]


def test_one_trouble_from_three_people_is_recurring_even_when_closed(local_bot, repo):
    titles = ["Minimum glibc version is wrong", "Wrong glibc version in the notes", "Needs a newer glibc version"]
    for index, title in enumerate(titles):
        repo.close(repo.open(title, "The binary does not start.", by=f"user{index}"), "not_planned")
    assert "Reported by 3 people" in local_bot.run().out


@pytest.mark.parametrize(
    ("titles", "people"),
    [
        (["Minimum glibc version is wrong"] * 3, "aaa"),
        (["Parser throws error", "Export throws error", "Login throws error"], "abc"),
        (["set_config moves the window", "set_config drops the border", "set_config is slow"], "abc"),
    ],
)
def test_reports_by_one_person_or_with_only_a_word_in_common_are_not_recurring(local_bot, repo, titles, people):
    for title, person in zip(titles, people, strict=True):
        repo.close(repo.open(title, by=person), "not_planned")
    local_bot.run()
    assert not local_bot.findings("recurring")


def test_a_likely_duplicate_is_shown_at_once_and_a_distant_one_is_a_hunch(local_bot, repo, clock):
    repo.close(repo.open("Window does not redraw after a terminal resize"))
    local_bot.run()
    clock.advance(days=100)
    repo.open("No redraw of the window on terminal resize", by="another")
    assert "Looks like closed #1" in local_bot.run().out
    assert "#2 echoes #1" in local_bot.json("subconscious.json")["hunches"][0]["summary"]


def test_a_crowd_on_an_issue_is_a_surge_until_a_maintainer_replies(local_bot, repo):
    number = repo.open("Plugin API", by="owner")
    for index in range(5):
        repo.comment(number, "Me too", by=f"user{index}")
    assert "5 people joined #1" in local_bot.run().out
    repo.comment(number, "Noted.")
    assert "joined" not in local_bot.run().out


def test_a_surge_names_the_release_before_it(local_bot, repo, clock):
    for week in range(4):
        repo.close(repo.open(f"Usual {week}", by=f"regular{week}"))
        clock.advance(days=7)
    repo.releases.append({"id": 1, "tag_name": "v2.0", "published_at": clock.tick(), "html_url": f"{repo.web}/v2"})
    for index in range(9):
        repo.close(repo.open(f"Fallout{index}", by=f"user{index}"))
    assert "9 reports in four days, against a usual 1, since the release of v2.0" in local_bot.run().out


def test_a_milestone_is_at_risk_when_its_date_nears_with_work_open(local_bot, repo, clock):
    due = (clock.now + timedelta(days=20)).isoformat()
    milestone = {"number": 1, "title": "2.0", "state": "open", "open_issues": 4, "closed_issues": 1, "due_on": due}
    repo.milestones.append(milestone)
    assert "Milestone" not in local_bot.run().out
    clock.advance(days=7)
    assert "Milestone 2.0 is due on 22 March, with 4 of 5 issues still open" in local_bot.run().out
    milestone["state"] = "closed"
    assert "Milestone" not in local_bot.run().out


def test_reverts_and_dated_todos_come_from_the_checkout(mind, clock):
    soon = (clock.now + timedelta(days=3)).date()
    later = (clock.now + timedelta(days=60)).date()
    mind.commit("Add a shim", {"src/a b.py": f"pass\n# TODO({soon}): drop the shim\n# TODO {later} rename\n"})
    mind.commit('Revert "Add a cache"')
    brief = mind.run().out
    assert f"src/a b.py:2 TODO({soon}): drop the shim. (in 3 days)" in brief
    assert "rename" not in brief
    assert 'Revert "Add a cache"' in brief
    mind.commit("Drop the shim", {"src/a b.py": "pass\n"})
    assert "shim" not in mind.run().out


def test_an_issue_that_only_grows_older_does_not_wake_the_tick(local_bot, repo):
    repo.close(repo.open("Paint it blue"))
    local_bot.run()
    assert "wake_at" not in local_bot.json("data/findings.json")
