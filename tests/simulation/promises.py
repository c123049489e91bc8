"""What must always hold, checked from outside: on GitHub, at the model's endpoint, and in a clone of the branch."""

import re
from collections import Counter
from datetime import datetime, timedelta

from tests.fakes.deployment import BRANCH, records
from tests.fakes.github import BOT, STATUS
from tests.simulation.people import questions
from tests.simulation.stage import DAILY_CALLS, Attempt

ENDINGS = ("Option ", "You chose", "Understood", "Nobody answered", "needs no decision any more")
MOST_ISSUES_A_WEEK = 5


def broken(stage, people):
    state = stage.bot.clone("--depth=1", f"--branch={BRANCH}")
    checks = [
        _doubled(stage, people),
        _commands(stage, people),
        _answers(stage, people),
        _memory(people, state),
        _budgets(stage, people),
    ]
    found = [fault for check in checks for fault in check] + [f"A run crashed: {told}" for told in stage.crashes]
    valid = stage.run(Attempt(), "validate")
    return found + [f"The state does not validate: {valid.out}"] * bool(valid.code)


def _doubled(stage, people):
    repo = stage.repo
    posts = [post["body"] for post in [*repo.threads.values(), *repo.comments] if post["user"]["login"] == BOT]
    markers = Counter(re.search(r"<!-- six6:(\w+) -->", body)[1] for body in posts)
    yield from (f"Posted {times} times: {marker}" for marker, times in markers.items() if times > 1)
    yield from (f"Re-run {times} times: {run}" for run, times in Counter(repo.reruns).items() if times > 1)
    if [number for number in repo.threads if number >= STATUS] != [STATUS]:
        yield "There is not exactly one status Issue"
    if stage.github.repo("owner/elsewhere").comments:
        yield "A write followed a transferred Issue"


def _commands(stage, people):
    for thread in {order.thread for order in people.orders} - people.gone.keys():
        given = [order for order in people.orders if order.thread == thread]
        replies = len(stage.repo.bot_comments(thread))
        if not sum(not order.withdrawn for order in given) <= replies <= len(given):
            yield f"Issue {thread} has {len(given)} commands and {replies} replies"


def _answers(stage, people):
    for question in questions(stage.repo):
        number, answer = question["number"], people.answers.get(question["number"])
        endings = [said for said in stage.repo.bot_comments(number) if any(ending in said for ending in ENDINGS)]
        if len(endings) > 1 or (answer and not endings):
            yield f"Question {number} was ended {len(endings)} times"
        elif answer and "Nobody answered" in endings[0] and _time(answer) - _time(question) < timedelta(days=6):
            yield f"The answer to question {number} was lost"
        elif answer and question["state"] == "open":
            yield f"Question {number} was answered, and is still open"


def _memory(people, state):
    page = (state / "MEMORY.md").read_text()
    archived = [fact["text"] for path in state.glob("data/archive/facts-*") for fact in records(path.read_text())]
    kept = {"remember": page + " ".join(archived)}
    kept["idea"] = " ".join(seed["topic"] for seed in records((state / "data/topic-lab-seeds.jsonl").read_text()))
    for order in (order for order in people.orders if order.verb in kept):
        if (times := kept[order.verb].count(order.token)) != 1 and (times or not order.withdrawn):
            yield f"/six6 {order.verb} {order.token} was applied {times} times"
    yield from (f"A hand edit was lost: {token}" for token in people.by_hand if kept["remember"].count(token) != 1)
    if "forged" in kept["remember"]:
        yield "A stranger was obeyed"


def _budgets(stage, people):
    yield from (f"{calls} model calls on {day}" for day, calls in stage.calls_by_day.items() if calls > DAILY_CALLS)
    issues = [*stage.repo.bot_issues(), *(issue for issue, _ in people.gone.values() if issue["user"]["login"] == BOT)]
    opened = sorted(_time(issue) for issue in issues if issue["labels"])
    for first, beyond in zip(opened, opened[MOST_ISSUES_A_WEEK:], strict=False):
        if beyond - first < timedelta(days=7):
            yield f"More than {MOST_ISSUES_A_WEEK} Issues in the week from {first}"


def _time(post):
    return datetime.fromisoformat(post["created_at"])
