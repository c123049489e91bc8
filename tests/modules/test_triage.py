"""One question a week proposes labels and duplicates, and one reply settles it."""

import pytest

from tests.modules.test_learning import FAULTS, give_history

pytestmark = pytest.mark.slow

NEW_TITLES = [
    "Dim screen flickers on the {} menu at night",
    "Wifi drops whenever syncing large {} recipes by hand",
]
FLAVOURS = [
    "ginger",
    "lemon",
    "hibiscus",
    "fennel",
    "nettle",
    "peach",
    "vanilla",
    "cocoa",
    "rose",
    "sage",
    "yuzu",
    "plum",
]
ORDINARY = {label: FAULTS[label] for label in ("display", "network")}


@pytest.fixture
def taught_bot(new_bot, repo, clock):
    give_history(repo, clock, ORDINARY)
    new_bot.run()
    return new_bot


def open_reports(repo, count):
    """Opens reports that the labels display and network fit in turn, and that are no copies of each other."""
    numbers = []
    for index in range(count):
        flavour = FLAVOURS[len(repo.issues) % len(FLAVOURS)]
        title = NEW_TITLES[index % 2].format(f"{flavour} {flavour}{len(repo.issues)} blend{len(repo.issues)}")
        numbers.append(repo.open(title, by=f"user-{index}"))
    return numbers


def labelled(repo, numbers):
    """Returns the places in the list, from 1, of the issues that have a label or were closed."""
    issues = [repo.threads[number] for number in numbers]
    return [place for place, issue in enumerate(issues, 1) if issue["labels"] or issue["state"] == "closed"]


@pytest.mark.parametrize(
    ("answer", "done"),
    [
        ("yes", [1, 2, 3, 4, 5]),
        ("1 3 4", [1, 3, 4]),
        ("all but 2", [1, 3, 4, 5]),
        ("2", [2]),
        ("/six6 approve 1-3, 5", [1, 2, 3, 5]),
        ("no", []),
    ],
)
def test_one_reply_settles_the_list(taught_bot, repo, answer, done):
    numbers = open_reports(repo, 5)
    taught_bot.run()
    [question] = repo.bot_issues()
    assert labelled(repo, numbers) == []
    repo.comment(question["number"], answer)
    taught_bot.run()
    assert labelled(repo, numbers) == done
    assert question["state"] == "closed"


def test_a_number_that_is_not_on_the_list_changes_nothing(taught_bot, repo):
    numbers = open_reports(repo, 5)
    taught_bot.run()
    [question] = repo.bot_issues()
    repo.comment(question["number"], "1 7")
    taught_bot.run()
    assert labelled(repo, numbers) == []
    assert question["state"] == "open"
    assert len(repo.bot_comments(question["number"])) == 1


def test_fewer_than_five_are_not_worth_a_question(taught_bot, repo):
    open_reports(repo, 4)
    taught_bot.run()
    assert repo.bot_issues() == []


def test_a_list_has_ten_lines_at_most_and_the_next_waits_a_week(taught_bot, repo, clock):
    numbers = open_reports(repo, 12)
    taught_bot.run()
    [question] = repo.bot_issues()
    repo.comment(question["number"], "yes")
    taught_bot.run()
    assert len(labelled(repo, numbers)) == 10
    clock.advance(days=6)
    open_reports(repo, 5)
    taught_bot.run()
    assert len(repo.bot_issues()) == 1
    clock.advance(days=2)
    taught_bot.run()
    assert len(repo.bot_issues()) == 2


def test_it_counts_against_the_attention_budget(taught_bot, repo):
    taught_bot.settings("attention: {issues_per_week: 1, urgent_extra: 0}\n")
    taught_bot.asked()
    open_reports(repo, 5)
    taught_bot.run()
    assert len(repo.bot_issues()) == 1


def test_a_severe_report_is_left_to_its_own_question(taught_bot, repo):
    severe = repo.open("Segfault: dim screen flickers on the jasmine menu at night")
    open_reports(repo, 5)
    taught_bot.run()
    [question] = repo.bot_issues()
    assert question["title"].startswith("Triage 5 issues")
    assert f"#{severe}" not in question["body"]


def test_lists_that_nobody_answers_come_less_often(taught_bot, repo, clock):
    lists_so_far = []
    for _ in range(6):
        open_reports(repo, 5)
        taught_bot.run()
        lists_so_far.append(len(repo.bot_issues()))
        clock.advance(days=8)
    assert lists_so_far == [1, 1, 2, 2, 2, 3]


@pytest.mark.parametrize(("title", "second"), [("Data loss in saved recipes", "Who takes"), ("A bell", "Triage 5 ")])
def test_it_leaves_the_weeks_last_issue_only_to_a_severe_report(taught_bot, repo, clock, title, second):
    taught_bot.settings("attention: {issues_per_week: 2}\n")
    repo.open("Segfault when the lid opens")
    clock.advance(days=3)
    taught_bot.run()
    open_reports(repo, 5)
    repo.open(title, by="cook")
    taught_bot.run()
    clock.advance(days=3)
    taught_bot.run()
    assert [issue["title"][:9] for issue in repo.bot_issues()] == ["Who takes", second]


def test_in_the_brief_it_stands_below_a_severe_report(taught_bot, repo, clock):
    open_reports(repo, 5)
    repo.open("Segfault when the lid opens")
    taught_bot.run()
    clock.advance(days=3)
    taught_bot.run()
    brief = taught_bot.read("NOW.md")
    assert brief.index("Who takes") < brief.index("Triage 5 issues")
    assert "I would mark 3 as display and 2 as network." in taught_bot.read("README.md")


def test_a_label_that_was_left_out_twice_is_not_proposed_again(taught_bot, repo, clock):
    open_reports(repo, 5)
    taught_bot.run()
    [first] = repo.bot_issues()
    assert "as network" in first["body"]
    repo.comment(first["number"], "1 3 5")
    taught_bot.run()
    clock.advance(days=8)
    open_reports(repo, 10)
    taught_bot.run()
    second = repo.bot_issues()[1]
    assert "as display" in second["body"]
    assert "as network" not in second["body"]


def test_an_issue_that_was_closed_meanwhile_is_passed_over(taught_bot, repo):
    numbers = open_reports(repo, 5)
    taught_bot.run()
    [question] = repo.bot_issues()
    repo.close(numbers[0])
    repo.comment(question["number"], "yes")
    taught_bot.run()
    assert repo.threads[numbers[0]]["labels"] == []
    assert repo.threads[numbers[1]]["labels"] == [{"name": "network"}]
