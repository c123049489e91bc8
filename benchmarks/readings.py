"""Measures a model's two readings with the bot's own prompts, on the endpoint that the `LLM_` variables name.

`python -m benchmarks.readings reviews FILE` scores who owes what against labelled comments of reviewers.
`python -m benchmarks.readings backlog BACKUP` prints each close that it recommends, above the raw history for a judge.
"""

import argparse
import json
import sys
import tempfile
from datetime import timedelta
from pathlib import Path
from typing import Any

from benchmarks.sheets import raw_history
from six6_bot.agent.agent import Agent
from six6_bot.agent.tools.tool import ToolBackends
from six6_bot.cli.environment import Environment
from six6_bot.cli.wiring import Wiring
from six6_bot.modules.autoloop.backlog import LINES, closing_text, dormant_threads
from six6_bot.modules.autoloop.backlog_advice import advise
from six6_bot.modules.brief_editor import read_batch
from six6_bot.protocol.ports import Deadline
from six6_bot.replay.backup import Backup
from six6_bot.replay.backup_thread import main_record
from six6_bot.replay.period import RequestedDays
from six6_bot.threads.readings import ExchangeReading
from six6_bot.threads.thread import Thread
from six6_bot.threads.world import World

_PATIENT_SETTINGS = """
deadline: 5h
models: {timeout: 1h}
budget: {daily_calls: 1000, daily_tokens: 5000000, monthly_tokens: 5000000}
"""


def agent_after(backup: Path, scratch: Path, day: str = "") -> Agent:
    """Returns an agent that sees the backup's threads as they stand after a day, or else at its end."""
    (scratch / "settings.yml").write_text(_PATIENT_SETTINGS)
    environment = Environment(scratch / "state", settings_file=scratch / "settings.yml")
    wiring = Wiring(environment)
    if not wiring.models_in_use():
        sys.exit("There is no model. Set LLM_API_BASE, LLM_MODEL and LLM_API_KEY.")
    history = Backup(backup).history(RequestedDays("", day, environment.settings.zone, environment.now), timedelta())
    end = history.period.end
    world = World(environment.store, history.repo, environment.settings)
    world.take([thread.as_of(end) for thread in history.threads])
    deadline = Deadline(environment.settings.deadline.total_seconds())
    agent = wiring.make_agent(end, deadline, ToolBackends(backed_up_posts=history.whole_posts))
    agent.begin_attempt(environment.store, environment.store.commit, world)
    return agent


def score_reviews(file: Path, how_many: int | None, scratch: Path) -> None:
    """Puts each comment under a pull request of its own, and prints how often the model agrees with its label."""
    comments = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()][:how_many]
    (scratch / "backup/pulls").mkdir(parents=True)
    for number, comment in enumerate(comments, 1):
        (scratch / f"backup/pulls/{number}.json").write_text(json.dumps(_pull_with(comment, number)))
    agent = agent_after(scratch / "backup", scratch)
    threads = sorted(agent.tool_context.world.threads(), key=lambda thread: thread.number)
    readings: dict[str, ExchangeReading] = {}
    while unread := [thread for thread in threads if thread.subject not in readings]:
        readings |= read_batch(agent, unread)[0] or _stop(agent)
    missed = []
    for thread, comment in zip(threads, comments, strict=True):
        owes = readings[thread.subject].owes
        if owes is None or (owes == "author") != (comment["label"] == "author_action"):
            missed.append(thread.number)
    agreed = len(comments) - len(missed)
    print(f"It agrees with {agreed} of {len(comments)} labels: {agreed / len(comments):.2f}. Missed lines: {missed}")


def _pull_with(comment: dict[str, Any], number: int) -> dict[str, Any]:
    url = f"https://github.com/owner/project/pull/{number}"
    post = {
        "id": number,
        "html_url": f"{url}#post-{number}",
        "user": {"login": comment["reviewer"]},
        "author_association": "MEMBER",
        "body": comment["body"],
        "state": comment["review_state"],
        "created_at": "2026-01-06T12:00:00Z",
    }
    return {
        "id": number,
        "number": number,
        "html_url": url,
        "title": "A change",
        "state": "open",
        "user": {"login": comment["author"]},
        "created_at": "2026-01-05T12:00:00Z",
        "review_data" if comment["review_state"] else "comment_regular_data": [post],
    }


def threads_to_read(agent: Agent, backup: Path, day: str) -> list[Thread]:
    """Returns the dormant threads. For an earlier day those are only the ones closed since, to make a new sample."""
    threads = dormant_threads(agent.tool_context.world, agent.now)
    if not day:
        return threads
    paths = {thread: next(backup.glob(f"*/{thread.number}.json")) for thread in threads}
    return [thread for thread in threads if main_record(json.loads(paths[thread].read_bytes())).get("closed_at")]


def print_closes(backup: Path, how_many: int, day: str, scratch: Path) -> None:
    """Has the first dormant threads read, in the lists that the review would make of them."""
    agent = agent_after(backup, scratch, day)
    world = agent.tool_context.world
    threads = threads_to_read(agent, backup, day)[:how_many]
    closes = 0
    for start in range(0, len(threads), LINES):
        listed = threads[start : start + LINES]
        all_advice, dropped = advise(agent, listed)
        for thought in dropped:
            print(thought.text, file=sys.stderr)
        for thread in listed:
            advice = all_advice.get(thread.subject) or _stop(agent)
            if post := advice.quote and world.find(advice.quoted_post):
                closes += 1
                text = closing_text(is_pull=thread.is_pull, fixed_by=advice.fixed_by, continued_in=advice.continued_in)
                print(f"## Close #{thread.number}? {advice.reason}")
                print(f'It quotes {post.actor} on #{post.number}: "{advice.quote}"\nIt would post: {text}')
                numbers = dict.fromkeys([thread.number, post.number, advice.fixed_by, advice.continued_in])
                paths = [path for number in numbers for path in backup.glob(f"*/{number}.json")]
                print(*(raw_history(path, f"{agent.now:%Y-%m-%dT%H}") for path in paths), sep="\n", end="\n\n")
    print(f"It has read {len(threads)} dormant threads, and recommends {closes} closes.")


def _stop(agent: Agent) -> Any:
    sys.exit(f"The model gave no answer: {', '.join(map(str, agent.stopped.values()))}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.readings", description=__doc__)
    parser.add_argument("reading", choices=["reviews", "backlog"])
    parser.add_argument("data", type=Path)
    parser.add_argument("--first", type=int, help="How many to read. By default all comments, or 100 threads.")
    parser.add_argument("--to", default="", help="The day after which the backlog is read. By default the last.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.reading == "reviews":
            score_reviews(options.data, options.first, Path(scratch))
        else:
            print_closes(options.data, options.first or 100, options.to, Path(scratch))


if __name__ == "__main__":
    main()
