"""What people do to the repository, and a record of what the bot owes them for it."""

import itertools
import json
import string
from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from tests.fakes.deployment import BRANCH, git
from tests.simulation.answers import SURELY_IN_TIME
from tests.simulation.mail import MAILS, as_mail
from tests.simulation.overtaking import overtake
from tests.simulation.posts import created_at, questions, questions_in_comments

PARTS = ["lid", "spout", "handle", "timer", "sensor", "filter", "cord", "base", "switch", "scale", "valve", "seal"]
DAMAGEABLE = ["subconscious.json", "data/cursors.json", "data/findings.json", "data/positions.json", "data/models.json"]
REPORTERS = 50
SHARE_OF_REPORTS_CLOSED = 0.7
SHARE_OF_COMMANDS_ON_A_NEW_ISSUE = 0.3
SHARE_OF_ANSWERS_OVERTAKEN = 0.6
"""Of those that can be, since their option acts on a report."""
MEANINGS = {"yes": "yes", "no": "no", "1": "1", "2": "2", "/six6 approve 1": "1", "/six6 approve thanks!": "yes"}
"""What each reply means: yes, no, or an option's number."""
UNREADABLE = ["hmm", "the second one?", "maybe", "1 or 2", "vielleicht"]
WAYS_TO_ANSWER = {"typed": 4, "mailed": 5, "unreadable": 2, "closed late": 1}
"""How likely each way is."""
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


@dataclass
class GivenAnswer:
    """What a maintainer has done about a question."""

    number: int
    question: dict
    """The Issue or the comment that asks it."""
    at: datetime
    description: str
    meaning: str
    """A value of `MEANINGS`, or nothing if the reply cannot be read."""
    comment: dict | None
    """None if the answer was to close the issue as not planned."""


class People:
    """Maintainers, users and a stranger, who act at random. Each act returns whether it would trigger a run."""

    def __init__(self, system, rng):
        self.system = system
        self.rng = rng
        self.repo = system.repo
        self.commands = []
        self.answers = []
        self.overtakings = []
        """The changes to reports that were made between a question and the run that saw its answer."""
        self.words = []
        """What reporters have written and will take back, or have."""
        self.happened = Counter()
        """How often each way to answer and each happening took place."""
        self.reports = []
        self.labelled = []
        """The numbers of the reports that were given `needs-decision`."""
        self.copies = {}
        """The body of each issue in which another app has copied a marker, by its number."""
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
        weights = {self.report: 5, self.change_ci: 2, self.command: 4, self.settle: 5, self.intrude: 1}
        [chosen] = self.rng.choices(list(weights), list(weights.values()))
        return chosen()

    def report(self):
        """Opens an issue as a user. Most are answered and closed at once."""
        opening = self.rng.choice(["Crash in the", "Rename the", "Polish the", "Document the"])
        title = f"{opening} {self.rng.choice(PARTS)} {self.new_token()}"
        number = self.open_report(title)
        if self.rng.random() < SHARE_OF_REPORTS_CLOSED:
            self.repo.comment(number, "Thanks, I will look into this one soon.")
            self.repo.close(number)
        return False

    def open_report(self, title, body=""):
        """Opens an issue as one of the users, and returns its number."""
        number = self.repo.open(title, body, f"user-{self.rng.randrange(REPORTERS)}")
        self.reports.append(self.repo.threads[number])
        return number

    def open_reports(self):
        """Returns the reports that are still open, oldest first."""
        return [issue for issue in self.reports if issue["state"] == "open" and issue["number"] in self.repo.threads]

    def change_ci(self):
        """Lets any re-run end in failure, and then turns CI green or red."""
        for run in self.repo.runs:
            run.update(status="completed", conclusion=run["conclusion"] or "failure")
        conclusions = self.rng.choice([["success"], ["failure", "failure"]])
        self.repo.ci(*conclusions)
        return False

    def command(self, verb=""):
        """Comments a command as a maintainer. `water` and `status` go without an argument."""
        if not verb:
            verb = self.rng.choice(["remember", "remember", "remember", "idea", "status", "water"])
        token = self.new_token()
        if self._chat_number not in self.repo.threads or self.rng.random() < SHARE_OF_COMMANDS_ON_A_NEW_ISSUE:
            self._chat_number = self.repo.open("A chat", by="owner")
        argument = "" if verb in ("water", "status") else token
        maintainer = self.rng.choice(["owner", "hidden"])
        comment = self.repo.comment(self._chat_number, f"/six6 {verb} {argument}", maintainer)
        self.commands.append(GivenCommand(verb, token, self._chat_number, comment))
        return True

    def settle(self):
        """Answers a question, often while the report that it is about changes."""
        if self.rng.random() < SHARE_OF_ANSWERS_OVERTAKEN and overtake(self):
            self.happened["answer overtaken"] += 1
            return True
        return self.answer()

    def answer(self, reply="", way="", client=""):
        """Answers one open question that has no answer yet, if there is one. What is not given is chosen at random."""
        if not way:
            [way] = self.rng.choices(list(WAYS_TO_ANSWER), list(WAYS_TO_ANSWER.values()))
        unanswered = self.unanswered(way)
        if not unanswered:
            return False
        number = self.rng.choice(list(unanswered))
        question = unanswered[number]
        if way == "closed late":
            self.repo.close(number, "not_planned", late_event=True)
            self.answers.append(GivenAnswer(number, question, self.system.clock.now, way, "no", comment=None))
        else:
            self._reply(number, question, way, reply, client)
        self.happened[f"answer {way}"] += 1
        return True

    def choose(self, question, option):
        """Answers a question on the bot's own Issue with an option's number."""
        comment = self.repo.comment(question["number"], option)
        self.answers.append(GivenAnswer(question["number"], question, created_at(comment), option, option, comment))

    def _reply(self, number, question, way, reply, client):
        if not reply:
            reply = self.rng.choice(UNREADABLE if way == "unreadable" else list(MEANINGS))
        body = reply
        description = f"{reply!r}, {way}"
        if way == "mailed":
            client = client or self.rng.choice(list(MAILS))
            body = as_mail(client, reply, question["body"])
            description += f" with {client}"
        comment = self.repo.comment(number, body)
        self.answers.append(
            GivenAnswer(number, question, created_at(comment), description, MEANINGS.get(reply, ""), comment)
        )

    def unanswered(self, way):
        """Returns the post of each question that can be answered in this way, by its issue's number.

        An unreadable reply is given once, and only on the bot's own Issue, where it can be meant for nobody else.
        """
        posts = {issue["number"]: issue for issue in questions(self.repo) if issue["state"] == "open"}
        if way != "unreadable":
            posts |= self._questions_on_reports()
        answered = {answer.number for answer in self.answers if answer.meaning or way == "unreadable"}
        return {number: post for number, post in posts.items() if number not in answered}

    def _questions_on_reports(self):
        """Returns the questions on labelled reports, while the bot still says that it listens there."""
        posts = {}
        for report in self.open_reports():
            is_recent = self.system.clock.now - datetime.fromisoformat(report["updated_at"]) < SURELY_IN_TIME
            if report["number"] not in self.labelled or not is_recent:
                continue
            for comment in questions_in_comments(self.repo, report["number"]):
                if self.system.clock.now - created_at(comment) < SURELY_IN_TIME:
                    posts[report["number"]] = comment
        return posts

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
        self.repo.delete_comment(latest.comment)
        latest.withdrawn = True

    def issues_in_use(self):
        """Returns the numbers of the latest question and of the issue on which commands are being given."""
        numbers = [issue["number"] for issue in questions(self.repo)[-1:]]
        if self._chat_number in self.repo.threads:
            numbers.append(self._chat_number)
        return numbers

    def remove_issue(self, *, transfer):
        """Deletes or transfers one of the issues in use."""
        if numbers := self.issues_in_use():
            self.remove(self.rng.choice(numbers), transfer=transfer)

    def remove(self, number, *, transfer):
        """Deletes or transfers an issue."""
        self.removed_issues[number] = self.repo.threads[number]
        if transfer:
            self.repo.transfer(number, self.system.github.repo("owner/elsewhere"))
        else:
            self.repo.delete(number)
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
