"""A fake GitHub that keeps what was said to it, and a story that uses all that the bot reads of threads."""

import json

from rehearsal.description import Exchange
from tests.fakes.deployment import Deployment
from tests.fakes.github import Clock, FakeGitHub


class RecordingGitHub(FakeGitHub):
    """A fake GitHub that keeps each request with its reply. `called` is for the adapter methods that were used."""

    def __init__(self):
        super().__init__(Clock())
        self.exchanges = []
        self.called = set()

    def handle(self, method, target, headers, body):
        status, reply, reply_headers = super().handle(method, target, headers, body)
        on_the_wire = reply if isinstance(reply, bytes) else json.loads(json.dumps(reply))
        self.exchanges.append(Exchange(method, target, body, status, on_the_wire, reply_headers))
        return status, reply, reply_headers


def play_threads(github, folder):
    """Makes a first run meet an old issue, a merge, a question, and a pull request to which everything has happened."""
    bot = Deployment(folder, github)
    repo = bot.repo
    old = repo.open("An old report")
    repo.comment(old, "Which version?")
    repo.label(old, "bug")
    repo.unlabel(old, "bug")
    repo.assign(old, ["writer"])
    repo.merge(repo.open_pull("An old change"))
    github.clock.advance(days=200)

    pull = repo.open_pull("A change", draft=True)
    repo.pulls[pull].linked_issues.append(old)
    repo.set_draft(pull, draft=False)
    repo.request_review(pull, "writer")
    repo.request_review(pull, "writer", withdraw=True)
    repo.dismiss(pull, repo.review(pull, "CHANGES_REQUESTED", "Not yet.", on_lines=["This leaks."]))
    repo.push(pull, force=True)
    repo.comment(pull, "Done.", by="user")
    repo.check(pull, "success")
    repo.check(pull, "in_progress", name="lint")
    repo.set_status(pull, "success")

    question = repo.discuss("How do I descale it?")
    answer = repo.comment_on_discussion(question, "Which model?")
    repo.comment_on_discussion(question, "The blue one.", by="user", reply_to=answer)
    bot.run()
    repo.choose_answer(question)
    bot.run()
