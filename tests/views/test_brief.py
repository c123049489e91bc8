"""The brief as a maintainer reads it: its front, its fold, and what it says is new or settled."""

import re

import pytest

from six6_bot.views.brief import LONGEST_POST


def front_and_fold(bot):
    front, _, fold = bot.read("README.md").partition("<details>")
    return [[line for line in part.splitlines() if line.startswith("- ")] for part in (front, fold)]


def open_pulls(repo, count):
    return [repo.open(f"Add recipe {index}", by=f"cook{index}", pull_request={}) for index in range(count)]


@pytest.fixture
def crowded(local_bot, repo, clock):
    """A bot with 20 pull requests that have waited a week."""
    open_pulls(repo, 20)
    clock.advance(days=7)
    local_bot.run()
    return local_bot


def test_a_line_names_its_thread_the_reason_and_the_next_step(local_bot, repo, clock):
    open_pulls(repo, 1)
    clock.advance(days=7)
    assert "one thread waiting for you" in local_bot.run().out
    [line], _ = front_and_fold(local_bot)
    assert re.match(r'- \*\*New:\*\* \[#1\]\(\S+\) "Add recipe 0"\. Nobody has reviewed it\. Review it', line)
    assert line.endswith("working days)_")
    clock.advance(days=2)
    assert "New:" not in local_bot.run().out


def test_what_does_not_fit_is_in_the_fold_with_its_title(crowded):
    front, fold = front_and_fold(crowded)
    assert len(front) == 12
    titles = re.findall(r"Add recipe \d+", "\n".join(front + fold))
    assert len(titles) == len(set(titles)) == 20
    assert "20 threads waiting for you" in crowded.read("README.md")
    assert crowded.six6("status").out.count("Add recipe") == 12
    assert crowded.six6("status", "--all").out.count("Add recipe") == 20
    places = [line["place"] for line in crowded.six6("status", "--json").json["sections"]["Your turn"]]
    assert places == ["front"] * 12 + ["fold"] * 8


@pytest.mark.slow
def test_lines_take_turns_with_nothing_new_read_and_an_idle_run_between_changes_nothing(crowded, clock):
    first = crowded.read("data/front.json")
    clock.advance(hours=5)
    assert not crowded.run().err
    assert crowded.read("data/front.json") == first
    shown = set()
    for _ in range(6):
        clock.advance(days=1)
        crowded.run()
        shown |= set(re.findall(r"Add recipe \d+", "\n".join(front_and_fold(crowded)[0])))
    assert len(shown) == 20


def test_one_line_says_what_was_settled(local_bot, repo, clock):
    answered, closed, _ = open_pulls(repo, 3)
    clock.advance(days=7)
    local_bot.run()
    repo.comment(answered, "Could you add a test?")
    repo.close(closed)
    brief = local_bot.run().out
    assert '#1 "Add recipe 0" (answered)' in brief
    assert '#2 "Add recipe 1" (closed)' in brief
    repo.merge(answered)
    assert '#1 "Add recipe 0" (merged)' in " ".join(local_bot.run().out.split())
    clock.advance(days=8)
    assert "Settled" not in local_bot.run().out


def test_a_thread_is_settled_no_longer_once_its_author_has_replied(local_bot, repo, clock):
    number = repo.open("The lid rattles", by="user")
    clock.advance(days=7)
    local_bot.run()
    repo.comment(number, "Which lid is it?")
    assert "(answered)" in local_bot.run().out
    repo.comment(number, "The blue one. Do you need a recording?", by="user")
    assert "Settled" not in local_bot.run().out


def test_nothing_needs_you_is_said_only_by_a_bot_that_could_look(local_bot):
    assert "nothing needs you" in local_bot.run().out
    assert "nothing needs you" not in local_bot.run(GITHUB_TOKEN="", GITHUB_REPOSITORY="").out


def test_questions_that_wait_for_the_budget_are_counted_and_the_recent_one_goes_first(bot, repo, clock):
    bot.settings("attention: {issues_per_week: 1}")
    for part in ("lid", "spout", "handle"):
        repo.open(f"Crash in the {part}", by=part)
        clock.advance(days=3)
        bot.run()
    clock.advance(days=2)
    brief = bot.run().out
    assert "handle" in repo.bot_issues()[1]["title"]
    assert "One question has no Issue yet, to spare your attention." in brief
    assert '"Crash in the spout" has had no reply' in brief


def test_a_growing_seed_says_what_it_still_needs(local_bot):
    local_bot.append("data/topic-lab-seeds.jsonl", {
        "id": "dry", "topic": "Warn before the tank runs dry", "description": "", "source": "daydream",
        "maturity": 55, "created_at": "2026-03-02T09:00:00",
    })  # fmt: skip
    assert re.search(
        r"runs dry\. Once \w+ people ask for it, or your notes do on as many days, I open an Issue", local_bot.run().out
    )


def test_status_puts_what_is_asked_of_its_author_first(bot, repo, clock):
    open_pulls(repo, 14)
    number = repo.open("Which kettle is supported?")
    repo.comment(number, "All of them.")
    repo.comment(number, "@owner does that include the copper one?", by="user")
    clock.advance(days=7)
    bot.run()
    repo.comment(9000, "/six6 status")
    bot.run()
    heading, first_line = repo.bot_comments(9000)[-1].splitlines()[2:4]
    assert heading == "**Assigned to you, or asked of you**"
    assert "Which kettle is supported?" in first_line


@pytest.mark.slow
def test_a_long_fold_is_cut_to_fit_the_status_issue_and_says_so(bot, repo, clock):
    for index in range(290):
        repo.open(f"Add recipe {index} " + "with milk " * 8, by=f"cook{index}", pull_request={})
    clock.advance(days=7)
    bot.run()
    body = repo.threads[9000]["body"]
    assert len(body) < LONGEST_POST + 1000
    assert "There is no room here for" in body
    assert "</details>" in body


def test_an_authors_reminder_is_quoted_and_makes_the_line_new(local_bot, repo, clock):
    [number] = open_pulls(repo, 1)
    clock.advance(days=7)
    local_bot.run()
    clock.advance(days=2)
    repo.comment(number, "It is all done. Could anyone review it?", by="cook0")
    local_bot.run()
    [line], _ = front_and_fold(local_bot)
    assert line.startswith("- **New:**")
    assert 'Its author wrote on 11 March: "Could anyone review it?"' in line


@pytest.mark.parametrize(("approvers", "next_step"), [(["owner"], "Merge it"), (["owner", "writer"], "review it too")])
def test_one_approval_is_enough_only_where_it_mostly_has_been(local_bot, repo, clock, approvers, next_step):
    *earlier, waiting = open_pulls(repo, 11)
    for number in earlier:
        for approver in approvers:
            repo.review(number, "APPROVED", by=approver)
        repo.merge(number)
    repo.review(waiting, "APPROVED")
    clock.advance(days=7)
    local_bot.run()
    [line], _ = front_and_fold(local_bot)
    assert next_step in line


def test_a_long_wait_is_given_with_its_year(local_bot, repo, clock):
    [number] = open_pulls(repo, 1)
    local_bot.run()
    clock.advance(days=400)
    repo.comment(number, "I could use this too.", by="guest")
    assert "(since March 2026)" in local_bot.run().out


def test_a_dormant_thread_leaves_the_brief_until_a_person_writes(local_bot, repo, clock):
    [number] = open_pulls(repo, 1)
    clock.advance(days=179)
    assert "Add recipe" in local_bot.run().out
    repo.comment(number, "This is stale.", by="stale-bot")
    clock.advance(days=2)
    assert "1 thread is dormant" in local_bot.run().out
    assert "Add recipe" not in local_bot.six6("status", "--all").out
    assert "It is dormant" in local_bot.six6("why", str(number)).out
    repo.comment(number, "Could somebody look?", by="cook0")
    brief = local_bot.run().out
    assert "Add recipe" in brief
    assert "dormant" not in brief


def test_a_thread_with_no_line_is_counted_on_the_day_that_it_becomes_dormant(local_bot, repo, clock):
    repo.open("Think about a whistle", by="owner")
    local_bot.run()
    clock.advance(days=181)
    local_bot.run()
    assert local_bot.six6("status", "--json").json["dormant"] == 1


def test_a_projects_own_rule_still_sees_a_dormant_thread(local_bot, repo, clock):
    local_bot.settings("rules: {own: [{name: old, when: {kind: pull-request}, say: It is still open}]}")
    open_pulls(repo, 1)
    clock.advance(days=200)
    brief = local_bot.run().out
    assert "It is still open" in brief
    assert "Nobody has reviewed it" not in brief


@pytest.mark.slow
def test_a_new_severe_report_and_then_its_question_stay_on_a_crowded_front(crowded, repo, clock):
    repo.open("Data loss when the lid is opened", by="victim")
    for day in range(9):
        repo.open(f"Add tea {day}", by=f"brewer{day}", pull_request={})
        crowded.run()
        front, _ = front_and_fold(crowded)
        assert len(front) == 12
        assert "Data loss" in front[0]
        clock.advance(days=1)
