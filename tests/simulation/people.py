"""What people do to the repository, and a record of what the bot owes them for it."""

import itertools
import json
import string
from dataclasses import dataclass

from tests.fakes.deployment import BRANCH, git

PARTS = ["lid", "spout", "handle", "timer", "sensor", "filter", "cord", "base", "switch", "scale", "valve", "seal"]
DAMAGEABLE = ["subconscious.json", "data/cursors.json", "data/findings.json", "data/positions.json", "data/models.json"]
REPORTERS = 50
SHARE_OF_REPORTS_CLOSED = 0.7
SHARE_OF_COMMANDS_ON_A_NEW_ISSUE = 0.3
BYTE_ORDER_MARK = "\ufeff"


@dataclass
class GivenCommand:
    """A `/six6` command that a maintainer has commented."""

    verb: str
    token: str
    issue_number: int
    comment: dict
    withdrawn: bool = False
    """Its comment or its issue went away, perhaps before the bot had read it."""


class People:
    """Maintainers, users and a stranger, who act at random. Each act returns whether it would trigger a run."""

    def __init__(self, system, rng):
        self.system = system
        self.rng = rng
        self.repo = system.repo
        self.commands = []
        self.answers = {}
        """The comment that answered each question, by the question's number."""
        self.hand_written_tokens = []
        """The tokens that were written into the state by hand, and must end up in the memory."""
        self.removed_issues = {}
        """The issues that were deleted or transferred, as they last stood, by number."""
        self._chat_number = None
        self._token_numbers = itertools.count()

    def new_token(self):
        """Returns a word that occurs nowhere else, by which a text can be traced through the bot."""
        digits = f"{next(self._token_numbers):05}"
        letters = "".join(string.ascii_lowercase[int(digit)] for digit in digits)
        return f"tok{letters}q"

    def act(self):
        """Does one thing, chosen at random."""
        weights = {self.report: 5, self.change_ci: 2, self.command: 4, self.answer: 5, self.intrude: 1}
        [chosen] = self.rng.choices(list(weights), list(weights.values()))
        return chosen()

    def report(self):
        """Opens an issue as a user. Most are answered and closed at once."""
        opening = self.rng.choice(["Crash in the", "Rename the", "Polish the", "Document the"])
        title = f"{opening} {self.rng.choice(PARTS)} {self.new_token()}"
        number = self.repo.open(title, by=f"user-{self.rng.randrange(REPORTERS)}")
        if self.rng.random() < SHARE_OF_REPORTS_CLOSED:
            self.repo.comment(number, "Thanks, I will look into this one soon.")
            self.repo.close(number)
        return False

    def change_ci(self):
        """Lets any re-run end in failure, and then turns CI green or red."""
        for run in self.repo.runs:
            run.update(status="completed", conclusion=run["conclusion"] or "failure")
        conclusions = self.rng.choice([["success"], ["failure", "failure"]])
        self.repo.ci(*conclusions)
        return False

    def command(self, verb=""):
        """Comments a command as a maintainer. `water` goes without its argument."""
        if not verb:
            verb = self.rng.choice(["remember", "remember", "remember", "idea", "status", "water"])
        token = self.new_token()
        if self._chat_number not in self.repo.threads or self.rng.random() < SHARE_OF_COMMANDS_ON_A_NEW_ISSUE:
            self._chat_number = self.repo.open("A chat", by="owner")
        argument = "" if verb == "water" else token
        maintainer = self.rng.choice(["owner", "hidden"])
        comment = self.repo.comment(self._chat_number, f"/six6 {verb} {argument}", maintainer)
        self.commands.append(GivenCommand(verb, token, self._chat_number, comment))
        return True

    def answer(self, reply=""):
        """Answers one open question that has no answer yet, if there is one."""
        open_numbers = [issue["number"] for issue in questions(self.repo) if issue["state"] == "open"]
        unanswered = [number for number in open_numbers if number not in self.answers]
        if not unanswered:
            return False
        number = self.rng.choice(unanswered)
        if not reply:
            reply = self.rng.choice(["yes", "no", "2", "/six6 approve 1"])
        self.answers[number] = self.repo.comment(number, reply)
        return True

    def intrude(self):
        """Comments an answer or a command on the latest question, as a stranger whom the bot must not obey."""
        if asked := questions(self.repo):
            text = self.rng.choice(["yes", "/six6 remember forged", "/six6 pause"])
            self.repo.comment(asked[-1]["number"], text, "stranger")
        return True

    def edit_comment(self):
        """Edits the latest command so that it still parses. A comment must act once, whichever version was read."""
        if not self.commands:
            return
        latest = self.commands[-1]
        body = latest.comment["body"]
        if latest.verb != "water":
            body += " please"
        self.repo.edit(latest.comment, body=body)

    def delete_comment(self):
        """Deletes the latest command's comment, unless it is gone already."""
        if not self.commands or self.commands[-1].withdrawn:
            return
        latest = self.commands[-1]
        self.repo.comments.remove(latest.comment)
        latest.withdrawn = True

    def remove_issue(self, *, transfer):
        """Deletes or transfers either the latest question or the issue on which commands are being given."""
        repo = self.repo
        candidates = []
        if asked := questions(repo):
            candidates.append(asked[-1]["number"])
        if self._chat_number in repo.threads:
            candidates.append(self._chat_number)
        if not candidates:
            return
        number = self.rng.choice(candidates)
        issue = repo.threads.pop(number)
        self.removed_issues[number] = issue
        for comment in repo.comments_on(number):
            repo.comments.remove(comment)
        repo.events[:] = [event for event in repo.events if event["issue"] is not issue]
        if transfer:
            other = self.system.github.repo("owner/elsewhere")
            new_number = other.open(issue["title"])
            repo.moved[number] = f"{other.api}/issues/{new_number}"
        for command in self.commands:
            if command.issue_number == number:
                command.withdrawn = True

    def edit_state(self):
        """Pushes a hand edit to the state branch. It adds something, damages a file, or only saves one anew."""
        bot = self.system.bot
        kind = self.rng.choice(["note", "task", "bad line", "cut off", "resave"])
        token = self.new_token()
        if not git(bot.origin, "branch", "--list", BRANCH):
            return
        if kind == "note":
            bot.edit_state("MEMORY.md", lambda text: f"{text}\nBy hand: {token}\n")
            self.hand_written_tokens.append(token)
        elif kind == "task":
            task = json.dumps({"type": "remember", "msg": token})
            bot.edit_state("data/inbox.jsonl", lambda text: f"{text}{task}\n")
            self.hand_written_tokens.append(token)
        elif kind == "bad line":
            name = self.rng.choice(["inbox", "outbox", "decisions", "facts"])
            bot.edit_state(f"data/{name}.jsonl", lambda text: f'{text}{{"cut": "{token}\n')
        elif kind == "cut off":
            bot.edit_state(self.rng.choice(DAMAGEABLE), lambda text: text[: len(text) // 2] + token)
        else:
            bot.edit_state("data/decisions.jsonl", _as_saved_on_windows)


def _as_saved_on_windows(text):
    """Returns the text with a byte order mark, CRLF line endings and a blank last line."""
    lines = text.lstrip(BYTE_ORDER_MARK).replace("\n", "\r\n")
    return f"{BYTE_ORDER_MARK}{lines}\n"


def questions(repo):
    """Returns the Issues on which the bot has asked a question, oldest first."""
    return [issue for issue in repo.bot_issues() if {"name": "needs-decision"} in issue["labels"]]
