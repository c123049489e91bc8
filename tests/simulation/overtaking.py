"""Changes a thread between a question and its answer, and checks that the bot then does not act against that change."""

import re
from dataclasses import dataclass
from datetime import datetime

from tests.fakes.github import BOT
from tests.simulation.posts import by_bot, created_at, questions

FORBIDDEN_AFTER = {
    "retitled": {"closed", "commented", "labeled"},
    "explained by its author": {"closed", "commented"},
    "taken by another maintainer": {"closed", "assigned"},
    "closed": {"closed", "commented", "labeled", "assigned"},
    "left with a dead original": {"closed"},
}
"""What the bot must no longer do to a report, by what has happened to it since the question."""
_THREAD = r"\[#(\d+)\]"
_OPTION = re.compile(rf"(?m)^(\d+)\. \*\*.*?{_THREAD}.*$")


@dataclass
class Overtaking:
    """A change to a report that an open question offered to act on."""

    change: str
    report: int
    at: datetime


def overtake(people, change=""):
    """Changes a report that an unanswered question offers to act on, and chooses that option. Says if there was one."""
    repo = people.repo
    reports = {report["number"] for report in people.open_reports()} - set(people.labelled)
    offers = [
        (question, option)
        for question in people.unanswered("typed").values()
        if "number" in question
        for option in _OPTION.finditer(question["body"])
        if int(option[2]) in reports
    ]
    closings = [(question, option) for question, option in offers if "as a duplicate" in option[0]]
    if not offers:
        return False
    question, option = people.rng.choice(closings or offers)
    report, *originals = map(int, re.findall(_THREAD, option[0]))
    possible = [each for each in FORBIDDEN_AFTER if "original" not in each or set(originals) & reports]
    change = change or people.rng.choice(possible)
    is_answer_first = people.rng.random() < 0.5
    if is_answer_first:
        people.choose(question, option[1])
    _make(people, change, repo.threads[report], originals)
    people.overtakings.append(Overtaking(change, report, people.system.clock.now))
    if not is_answer_first:
        people.choose(question, option[1])
    return True


def _make(people, change, report, originals):
    repo = people.repo
    number = report["number"]
    author = report["user"]["login"]
    if change == "retitled":
        repo.retitle(number, f"Crash that erases {people.new_token()}", author)
    elif change == "explained by its author":
        repo.comment(number, "Mine is different: it happens only on batteries.", author)
    elif change == "taken by another maintainer":
        repo.assign(number, ["writer"], "writer")
    elif change == "closed":
        repo.close(number)
    else:
        repo.close(originals[0], "not_planned")


def check_overtakings(system, people):
    """Yields a sentence for each thing that the bot did to a report against a change since its question."""
    repo = system.repo
    for each in people.overtakings:
        if each.report not in repo.threads:
            continue
        naming = [issue for issue in questions(repo) if f"[#{each.report}]" in issue["body"]]
        asked_again = [created_at(issue) for issue in naming if created_at(issue) > each.at]
        if asked_again or each.report in people.labelled:
            continue
        deeds = [(event["event"], event) for event in repo.events_on(each.report) if event["actor"]["login"] == BOT]
        deeds += [("commented", comment) for comment in by_bot(repo.comments_on(each.report))]
        for deed, record in deeds:
            if deed in FORBIDDEN_AFTER[each.change] and created_at(record) > each.at:
                yield f"Day {system.day(each.at)}: issue {each.report} was {each.change}, and the bot still {deed} it"


def has_reason_to_skip(repo, question, reply):
    """Says whether a fault has gone, or a thread that the question names has changed since it was asked."""
    named = [repo.threads.get(int(number)) for number in re.findall(_THREAD, question["body"])]
    if "number" not in question:
        named.append(repo.threads[int(question["issue_url"].rpartition("/")[2])])
    has_changed = any(thread is None or thread["updated_at"] > question["created_at"] for thread in named)
    return has_changed or "no longer see" in reply
