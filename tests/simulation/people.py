"""What people do to the repository, and a record of what they are owed."""

import itertools
import json
from dataclasses import dataclass, field

from tests.fakes.deployment import BRANCH, git

PARTS = ["lid", "spout", "handle", "timer", "sensor", "filter", "cord", "base", "switch", "scale", "valve", "seal"]
DAMAGEABLE = ["subconscious.json", "data/cursors.json", "data/findings.json", "data/positions.json", "data/models.json"]


@dataclass
class Order:
    verb: str
    token: str
    thread: int
    comment: dict
    withdrawn: bool = False
    """Its comment or its thread went away, perhaps before the bot had read it."""


@dataclass
class People:
    stage: object
    chance: object
    orders: list = field(default_factory=list)
    answers: dict = field(default_factory=dict)
    by_hand: list = field(default_factory=list)
    gone: dict = field(default_factory=dict)
    """The Issues that were deleted or transferred, as they last stood."""
    _tokens: object = field(default_factory=itertools.count)

    def __post_init__(self):
        self.repo, self.chat = self.stage.repo, None

    def token(self):
        return "tok" + "".join(chr(97 + int(digit)) for digit in f"{next(self._tokens):05}") + "q"

    def act(self):
        """Gives whether the act would wake the bot."""
        acts = {self.report: 5, self.change_ci: 2, self.command: 4, self.answer: 5, self.intrude: 1}
        return self.chance.choices(list(acts), list(acts.values()))[0]()

    def report(self):
        lead = self.chance.choice(["Crash in the", "Rename the", "Polish the", "Document the"])
        number = self.repo.open(
            f"{lead} {self.chance.choice(PARTS)} {self.token()}", by=f"user-{self.chance.randrange(50)}"
        )
        if self.chance.random() < 0.7:
            self.repo.comment(number, "Thanks, I will look into this one soon.")
            self.repo.close(number)

    def change_ci(self):
        for run in self.repo.runs:
            run.update(status="completed", conclusion=run["conclusion"] or "failure")
        self.repo.ci(*self.chance.choice([["success"], ["failure", "failure"]]))

    def command(self, verb=""):
        verb, token = (
            verb or self.chance.choice(["remember", "remember", "remember", "idea", "status", "water"]),
            self.token(),
        )
        if self.chat not in self.repo.threads or self.chance.random() < 0.3:
            self.chat = self.repo.open("A chat", by="owner")
        comment = self.repo.comment(
            self.chat, f"/six6 {verb} {token * (verb != 'water')}", self.chance.choice(["owner", "hidden"])
        )
        self.orders.append(Order(verb, token, self.chat, comment))
        return True

    def answer(self, reply=""):
        waiting = [
            issue for issue in questions(self.repo) if issue["state"] == "open" and issue["number"] not in self.answers
        ]
        if waiting:
            number = self.chance.choice(waiting)["number"]
            self.answers[number] = self.repo.comment(
                number, reply or self.chance.choice(["yes", "no", "2", "/six6 approve 1"])
            )
        return bool(waiting)

    def intrude(self):
        for issue in questions(self.repo)[-1:]:
            self.repo.comment(
                issue["number"], self.chance.choice(["yes", "/six6 remember forged", "/six6 pause"]), "stranger"
            )
        return True

    def edit_comment(self):
        """Into another command that parses too. A comment acts once, whichever version was read."""
        for order in self.orders[-1:]:
            self.repo.edit(order.comment, body=order.comment["body"] + " please" * (order.verb != "water"))

    def delete_comment(self):
        for order in [order for order in self.orders[-1:] if not order.withdrawn]:
            self.repo.comments.remove(order.comment)
            order.withdrawn = True

    def remove_issue(self, *, transfer):
        repo = self.repo
        if not (
            candidates := [
                *(issue["number"] for issue in questions(repo)[-1:]),
                *[self.chat] * (self.chat in repo.threads),
            ]
        ):
            return
        number = self.chance.choice(candidates)
        self.gone[number] = issue = repo.threads.pop(number), repo.bot_comments(number)
        repo.comments[:] = [comment for comment in repo.comments if not comment["issue_url"].endswith(f"/{number}")]
        repo.events[:] = [event for event in repo.events if event["issue"] is not issue[0]]
        if transfer:
            other = self.stage.github.repo("owner/elsewhere")
            repo.moved[number] = f"{other.api}/issues/{other.open(issue[0]['title'])}"
        for order in self.orders:
            order.withdrawn |= order.thread == number

    def edit_state(self):
        bot, kind, token = (
            self.stage.bot,
            self.chance.choice(["note", "task", "bad line", "cut off", "resave"]),
            self.token(),
        )
        if not git(bot.origin, "branch", "--list", BRANCH):
            return
        if kind == "note":
            bot.edit_state("MEMORY.md", lambda text: f"{text}\nBy hand: {token}\n")
        elif kind == "task":
            bot.edit_state(
                "data/inbox.jsonl", lambda text: text + json.dumps({"type": "remember", "msg": token}) + "\n"
            )
        elif kind == "bad line":
            name = self.chance.choice(["inbox", "outbox", "decisions", "facts"])
            bot.edit_state(f"data/{name}.jsonl", lambda text: f'{text}{{"cut": "{token}\n')
        elif kind == "cut off":
            bot.edit_state(self.chance.choice(DAMAGEABLE), lambda text: text[: len(text) // 2] + token)
        else:
            bot.edit_state(
                "data/decisions.jsonl", lambda text: "\ufeff" + text.lstrip("\ufeff").replace("\n", "\r\n") + "\n"
            )
        self.by_hand += [token] * (kind in ("note", "task"))


def questions(repo):
    return [issue for issue in repo.bot_issues() if {"name": "needs-decision"} in issue["labels"]]
