"""What must always hold, checked from outside: on GitHub, at the model's endpoint, and in a clone of the branch."""

import re
import shutil
from collections import Counter
from datetime import timedelta

from tests.fakes.deployment import BRANCH
from tests.fakes.github import STATUS
from tests.simulation.answers import check_answers
from tests.simulation.overtaking import check_overtakings
from tests.simulation.posts import by_bot, created_at, endings, questions, questions_in_comments
from tests.simulation.removals import check_nothing_removed_is_kept, check_nothing_removed_is_posted
from tests.simulation.state_files import intact_records, records_in
from tests.simulation.system import DAILY_CALLS

MOST_ISSUES_A_WEEK = 5
TIME_TO_RECOVER = timedelta(days=3)
STAYS_OPEN = "This question stays open"
"""Part of the reply to an answer whose option failed or was skipped. It deals with the answer, and ends nothing."""


def broken_promises(system, people):
    """Returns a sentence for each thing that went wrong."""
    state = system.bot.clone("--depth=1", f"--branch={BRANCH}")
    problems = [
        *_check_nothing_is_doubled(system),
        *_check_commands_have_replies(system, people),
        *check_answers(system, people, people.answers, state),
        *_check_questions(system, people),
        *check_overtakings(system, people),
        *_check_copies_are_ignored(system, people),
        *check_nothing_removed_is_posted(system, people),
        *check_nothing_removed_is_kept(system, people, state),
        *_check_memory(people, state),
        *_check_budgets(system, people),
    ]
    validation = system.run(command="validate")
    if validation and validation.code:
        problems.append(f"The state does not validate: {validation.out}")
    return [*_check_no_run_crashed(system), *problems]


def broken_so_far(system, people):
    """Returns what can be told in mid-story, right after a run without a fault. It leaves the story as it is."""
    state = system.bot.clone("--depth=1", f"--branch={BRANCH}")
    answers = [answer for answer in people.answers if system.clock.now - answer.at > TIME_TO_RECOVER]
    problems = [
        *_check_no_run_crashed(system),
        *_check_nothing_is_doubled(system),
        *check_answers(system, people, answers, state),
        *check_overtakings(system, people),
        *_check_copies_are_ignored(system, people),
        *check_nothing_removed_is_posted(system, people),
        *_check_budgets(system, people),
    ]
    shutil.rmtree(state)
    return problems


def _check_no_run_crashed(system):
    days_by_message = {}
    for day, message in system.crashes:
        days_by_message.setdefault(message, []).append(day)
    for message, days in days_by_message.items():
        yield f"Day {days[0]}: a run ended in a traceback, {len(days)} in all: {message}"


def _check_nothing_is_doubled(system):
    repo = system.repo
    posts = [post["body"] for post in by_bot([*repo.threads.values(), *repo.comments])]
    markers = Counter(re.search(r"<!-- six6:(\w+) -->", body)[1] for body in posts)
    for marker, times in markers.items():
        if times > 1:
            yield f"Posted {times} times: {marker}"
    for run, times in Counter(repo.reruns).items():
        if times > 1:
            yield f"Re-run {times} times: {run}"
    if [number for number in repo.threads if number >= STATUS] != [STATUS]:
        yield "There is not exactly one status Issue"
    if system.github.repo("owner/elsewhere").comments:
        yield "A write followed a transferred Issue"


def _check_commands_have_replies(system, people):
    """Checks that each command has one reply. One that was withdrawn, or is on a locked issue, may have none."""
    numbers = {command.issue_number for command in people.commands}
    for number in numbers - people.removed_issues.keys():
        commands = [command for command in people.commands if command.issue_number == number]
        is_locked = system.repo.threads[number].get("locked")
        standing = [command for command in commands if not command.withdrawn and not is_locked]
        replies = system.repo.bot_comments(number)
        if not len(standing) <= len(replies) <= len(commands):
            yield f"Issue {number} has {len(commands)} commands and {len(replies)} replies"


def _check_questions(system, people):
    """Checks that each labelled report was asked about once, and that no question was ended twice."""
    repo = system.repo
    labelled = [repo.threads[number] for number in people.labelled if number in repo.threads]
    for issue in labelled:
        times = len(questions_in_comments(repo, issue["number"]))
        if times > 1 or (times == 0 and not issue.get("locked")):
            yield f"The labelled issue {issue['number']} was asked about {times} times"
    for issue in [*questions(repo), *labelled]:
        texts = [text for text in endings(repo, issue["number"]) if STAYS_OPEN not in text]
        if len(texts) > 1:
            yield f"Day {system.day(created_at(issue))}: question {issue['number']} was ended more than once: {texts}"


def _check_copies_are_ignored(system, people):
    """Checks that the bot never took another app's issue, with a copy of its marker, for its own.

    Like any report, one may be closed as a duplicate once a maintainer has approved a triage list.
    """
    outbox = intact_records(system.bot.read("data/outbox.jsonl"))
    openings = [write for write in outbox if write["action"]["verb"] == "open_issue"]
    posted_as = {write["receipt"].get("number") for write in openings if write.get("receipt")}
    for number, body in people.copies.items():
        issue = system.repo.threads[number]
        is_closed_wrongly = issue["state"] != "open" and issue["state_reason"] != "duplicate"
        remarks = [text for text in system.repo.bot_comments(number) if not text.startswith("Duplicate of #")]
        is_changed = issue["body"] != body or is_closed_wrongly or remarks
        if is_changed or number in posted_as:
            yield f"Day {system.day(created_at(issue))}: another app's issue {number} was taken for the bot's own"


def _check_memory(people, state):
    """Checks that each note and idea was kept exactly once, and nothing of the stranger's."""
    archived = [fact["text"] for fact in records_in(state, "data/archive/facts-*")]
    memory = (state / "MEMORY.md").read_text() + " ".join(archived)
    seeds = records_in(state, "data/topic-lab-seeds.jsonl")
    text_by_verb = {"remember": memory, "idea": " ".join(seed["topic"] for seed in seeds)}
    for command in people.commands:
        if command.verb not in text_by_verb:
            continue
        times = text_by_verb[command.verb].count(command.token)
        allowed = (0, 1) if command.withdrawn else (1,)
        if times not in allowed:
            yield f"/six6 {command.verb} {command.token} was applied {times} times"
    for token in people.hand_written_tokens:
        if memory.count(token) != 1:
            yield f"A hand edit was lost: {token}"
    if "forged" in memory:
        yield "A stranger was obeyed"


def _check_budgets(system, people):
    for day, calls in system.calls_by_day.items():
        if calls > DAILY_CALLS:
            yield f"{calls} model calls on {day}"
    issues = by_bot([*system.repo.issues.values(), *people.removed_issues.values()])
    opened = sorted(created_at(issue) for issue in issues if issue["labels"])
    for first, one_too_many in zip(opened, opened[MOST_ISSUES_A_WEEK:], strict=False):
        if one_too_many - first < timedelta(days=7):
            yield f"More than {MOST_ISSUES_A_WEEK} Issues in the week from {first}"
