"""What must always hold, checked from outside: on GitHub, at the model's endpoint, and in a clone of the branch."""

import re
from collections import Counter
from datetime import datetime, timedelta

from tests.fakes.deployment import BRANCH, records
from tests.fakes.github import BOT, STATUS
from tests.simulation.people import questions
from tests.simulation.system import DAILY_CALLS

ENDINGS = ("Option ", "You chose", "Understood", "Nobody answered", "needs no decision any more")
"""A comment of the bot's with one of these phrases ends a question."""
MOST_ISSUES_A_WEEK = 5
SURELY_IN_TIME = timedelta(days=6)
"""An answer within this time of its question came before the question expired."""


def broken_promises(system, people):
    """Returns a sentence for each thing that went wrong."""
    state = system.bot.clone("--depth=1", f"--branch={BRANCH}")
    problems = [
        *_check_nothing_is_doubled(system),
        *_check_commands_have_replies(system, people),
        *_check_answers_end_questions(system, people),
        *_check_memory(people, state),
        *_check_budgets(system, people),
    ]
    problems += [f"A run crashed: {message}" for message in system.crashes]
    validation = system.run(command="validate")
    if validation.code:
        problems.append(f"The state does not validate: {validation.out}")
    return problems


def _check_nothing_is_doubled(system):
    repo = system.repo
    posts = [post["body"] for post in [*repo.threads.values(), *repo.comments] if post["user"]["login"] == BOT]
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
    """Checks that each command has one reply. A withdrawn command may have none."""
    numbers = {command.issue_number for command in people.commands}
    for number in numbers - people.removed_issues.keys():
        commands = [command for command in people.commands if command.issue_number == number]
        standing = [command for command in commands if not command.withdrawn]
        replies = system.repo.bot_comments(number)
        if not len(standing) <= len(replies) <= len(commands):
            yield f"Issue {number} has {len(commands)} commands and {len(replies)} replies"


def _check_answers_end_questions(system, people):
    for question in questions(system.repo):
        number = question["number"]
        answer = people.answers.get(number)
        endings = [text for text in system.repo.bot_comments(number) if any(phrase in text for phrase in ENDINGS)]
        if len(endings) > 1 or (answer and not endings):
            yield f"Question {number} was ended {len(endings)} times"
        elif answer:
            came_in_time = _created_at(answer) - _created_at(question) < SURELY_IN_TIME
            if came_in_time and "Nobody answered" in endings[0]:
                yield f"The answer to question {number} was lost"
            elif question["state"] == "open":
                yield f"Question {number} was answered, and is still open"


def _check_memory(people, state):
    """Checks that each note and idea was kept exactly once, and nothing of the stranger's."""
    archived = [fact["text"] for path in state.glob("data/archive/facts-*") for fact in records(path.read_text())]
    memory = (state / "MEMORY.md").read_text() + " ".join(archived)
    seeds = records((state / "data/topic-lab-seeds.jsonl").read_text())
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
    removed = [issue for issue in people.removed_issues.values() if issue["user"]["login"] == BOT]
    opened = sorted(_created_at(issue) for issue in [*system.repo.bot_issues(), *removed] if issue["labels"])
    for first, one_too_many in zip(opened, opened[MOST_ISSUES_A_WEEK:], strict=False):
        if one_too_many - first < timedelta(days=7):
            yield f"More than {MOST_ISSUES_A_WEEK} Issues in the week from {first}"


def _created_at(post):
    return datetime.fromisoformat(post["created_at"])
