"""The rest of a repository's life: edits, pasted secrets, bulk labels, other bots, and unsteady workflows."""

import itertools
import re
import string

from tests.fakes.deployment import git
from tests.fakes.github import STATUS
from tests.simulation.overtaking import overtake
from tests.simulation.people import PARTS
from tests.simulation.posts import NEEDS_DECISION, by_bot, questions
from tests.simulation.removals import WAYS, remove_words, write_words
from tests.simulation.state_files import intact_records

MACHINE_ACCOUNT = "widget-ci-bot"
OTHER_APP = "feedback-relay[bot]"
CRASH = "Crash in the"
MILD = "Window closes in the"
BODIES = ["", "Never mind, it is only a typo.", "Segmentation fault, and my file is gone.", "```\nan open fence"]
FEWEST_BULK_LABELS = 5
MOST_BULK_LABELS = 30
TIME_LIMIT_MINUTES = 30
WEIGHTS = {
    "answer_overtaken": 25,
    "title_edited": 12,
    "body_edited": 6,
    "too_much_said": 12,
    "words_taken_back": 10,
    "secret_pasted": 4,
    "unmaskable_secret_pasted": 4,
    "labelled_in_bulk": 1,
    "report_closed_late": 6,
    "issue_locked": 3,
    "report_transferred": 2,
    "report_deleted": 2,
    "machine_greeted": 5,
    "marker_copied": 4,
    "branch_renamed": 1,
    "workflow_flapped": 8,
    "runs_timed_out": 3,
}
"""How likely each happening is, by the name of its method."""


class Happenings:
    """Makes things happen that nobody addresses to the bot.

    Each happening is a method that returns whether it found something to act on, and only then is it counted.
    """

    def __init__(self, system, people, rng):
        self.system = system
        self.people = people
        self.rng = rng
        self.repo = system.repo
        self.repo.access[MACHINE_ACCOUNT] = "write"
        self.repo.associations[MACHINE_ACCOUNT] = "COLLABORATOR"
        self._branch_numbers = itertools.count(1)

    def happen(self, name=""):
        """Makes one thing happen, which is chosen at random unless it is named."""
        if not name:
            [name] = self.rng.choices(list(WEIGHTS), list(WEIGHTS.values()))
        if getattr(self, name)():
            self.people.happened[name.replace("_", " ")] += 1

    def _report(self, title_starts=""):
        """Returns an open report, or None. One that an open question is about comes first, since more depends on it."""
        reports = [issue for issue in self.people.open_reports() if issue["title"].startswith(title_starts)]
        asked = " ".join(issue["body"] for issue in questions(self.repo) if issue["state"] == "open")
        asked_about = [issue for issue in reports if re.search(rf"(?:#|/issues/){issue['number']}\b", asked)]
        return self.rng.choice(asked_about or reports) if reports else None

    def answer_overtaken(self):
        """Changes a report just before or after a maintainer has chosen an option that acts on it."""
        return overtake(self.people)

    def title_edited(self):
        """Makes a crash's title mild, or puts the crash back."""
        report = self._report((CRASH, MILD))
        if not report:
            return False
        title = report["title"]
        new_title = title.replace(CRASH, MILD) if title.startswith(CRASH) else title.replace(MILD, CRASH)
        self.repo.retitle(report["number"], new_title, report["user"]["login"])
        if title.startswith(MILD):
            self.people.happened["title edited back"] += 1
        return True

    def body_edited(self):
        """Replaces a report's body."""
        report = self._report()
        if report:
            self.repo.edit(report, body=self.rng.choice(BODIES))
        return bool(report)

    def too_much_said(self):
        """Has a reporter write something that they will take back."""
        write_words(self.people, self.rng.choice(WAYS))
        return True

    def words_taken_back(self):
        """Has a reporter edit that out, or has its comment or its report deleted."""
        return remove_words(self.people)

    def _random_text(self, alphabet, length):
        return "".join(self.rng.choices(alphabet, k=length))

    def secret_pasted(self):
        """Pastes a key of a kind that the bot should mask."""
        letters = string.ascii_letters + string.digits
        sendgrid = f"SG.{self._random_text(letters, 22)}.{self._random_text(letters, 43)}"
        github = f"ghp_{self._random_text(letters, 36)}"
        unnamed = "".join(f"{self._random_text(letters, 5)}{self.rng.randrange(10)}" for _ in range(7))
        return self._paste(self.rng.choice([sendgrid, github, unnamed]))

    def unmaskable_secret_pasted(self):
        """Pastes a key that looks like words, so that only the remote's push protection knows it for one."""
        return self._paste("-".join([*self.rng.sample(PARTS, 3), self.people.new_token()]))

    def _paste(self, secret):
        self.system.protection.add(secret)
        place = self.rng.choice(["title", "body", "comment"])
        title = f"{CRASH} {self.rng.choice(PARTS)} {secret if place == 'title' else self.people.new_token()}"
        text = f"It dies as soon as I sign in with {secret} on my laptop."
        number = self.people.open_report(title, text if place == "body" else "")
        if place == "comment":
            self.repo.comment(number, text, "stranger")
        return True

    def labelled_in_bulk(self):
        """Puts `needs-decision` on the oldest open reports that have never had it."""
        numbers = [
            issue["number"] for issue in self.people.open_reports() if issue["number"] not in self.people.labelled
        ]
        chosen = numbers[: self.rng.randint(FEWEST_BULK_LABELS, MOST_BULK_LABELS)]
        for number in chosen:
            self.repo.label(number, NEEDS_DECISION)
        self.people.labelled += chosen
        self.people.happened["old issues labelled"] += len(chosen)
        return bool(chosen)

    def report_closed_late(self):
        """Closes a report that has no question on it, with an event that is a second late."""
        report = self._report()
        if not report or report["number"] in self.people.labelled:
            return False
        self.repo.close(report["number"], self.rng.choice(["completed", "not_planned"]), late_event=True)
        return True

    def issue_locked(self):
        """Locks a report, the latest question, or the issue on which commands are being given."""
        numbers = self.people.issues_in_use()
        if report := self._report():
            numbers.append(report["number"])
        unlocked = [number for number in numbers if not self.repo.threads[number].get("locked")]
        if unlocked:
            self.repo.lock(self.rng.choice(unlocked))
        return bool(unlocked)

    def report_transferred(self):
        """Moves a report to another repository."""
        return self._remove_report(transfer=True)

    def report_deleted(self):
        """Deletes a report."""
        return self._remove_report(transfer=False)

    def _remove_report(self, *, transfer):
        report = self._report()
        if report:
            self.people.remove(report["number"], transfer=transfer)
        return bool(report)

    def machine_greeted(self):
        """Opens a crash report, which an account of the type User greets and labels within seconds."""
        number = self.people.open_report(f"{CRASH} {self.rng.choice(PARTS)} {self.people.new_token()}")
        self.repo.comment(number, "Thanks for opening this issue! A maintainer will look at it soon.", MACHINE_ACCOUNT)
        self.repo.label(number, "triage", MACHINE_ACCOUNT)
        return True

    def marker_copied(self):
        """Has another app file a user's text with the marker of a coming Issue, or else of an earlier one."""
        bodies = [f"Please see to this.\n\n<!-- six6:{write_id} -->" for write_id in self._unposted_issue_ids()]
        if not bodies:
            earlier = by_bot(self.repo.threads.values())
            bodies = [issue["body"] for issue in earlier if issue["state"] == "open" or issue["number"] == STATUS]
        if not bodies:
            return False
        body = self.rng.choice(bodies)
        self.people.copies[self.repo.open("Feedback from a user", body, OTHER_APP)] = body
        return True

    def _unposted_issue_ids(self):
        """Reads the state branch, as anyone can, for the ids of the Issues that wait for their turn."""
        writes = intact_records(self.system.bot.read("data/outbox.jsonl"))
        return [write["id"] for write in writes if write["action"]["verb"] == "open_issue" and not write.get("receipt")]

    def branch_renamed(self):
        """Renames the default branch, on GitHub and in git."""
        old_name = self.repo.default_branch
        new_name = f"trunk-{next(self._branch_numbers)}"
        self.repo.rename_branch(new_name)
        for folder in (self.system.bot.origin, self.system.bot.checkout):
            git(folder, "branch", "--move", old_name, new_name)
        return True

    def workflow_flapped(self):
        """Adds the next two runs of a scheduled workflow that goes fail, fail, pass on one commit."""
        for _ in range(2):
            self.repo.flap()
        return True

    def runs_timed_out(self):
        """Adds runs that were cancelled at their time limit. Half of the time one that passes comes first."""
        if self.rng.random() < 0.5:
            self.repo.ci("success", name="Soak")
        for _ in range(self.rng.choice([3, 10])):
            self.repo.ci("cancelled", name="Soak", minutes=TIME_LIMIT_MINUTES)
            self.system.clock.advance(minutes=TIME_LIMIT_MINUTES + 1)
        return True
