"""A run that hands work on in every way that it can, and is killed half-way."""

from tests.fakes.deployment import git
from tests.modules.test_assistant import answer
from tests.modules.test_handing_over import WORKFLOW, assignees, option_number
from tests.simulation.system import Attempt, System

SETTINGS = WORKFLOW + "attention: {issues_per_week: 10}\n"
ENTRY = {"path": "docs/faq.md", "new": "Wipe the level sensor.\n"}


def kill_handing_over(folder, point):
    """Kills the run at this point, lets the bot recover, and returns what went wrong.

    Returns None if the run has fewer points than that.
    """
    with System(folder) as system:
        threads = _open_threads(system)
        questions = _answer_questions(system.repo)
        attempt = Attempt(at=point, kinds=("push", "write"), interruption=system.kill)
        system.run(attempt)
        if not attempt.interrupted:
            return None
        for _ in range(2):
            system.clock.advance(hours=1)
            system.run_without_fault()
        counts = _count_effects(system.repo, threads, questions)
        problems = [f"{effect}: {count}, not 1" for effect, count in counts.items() if count != 1]
        return problems + [message for _, message in system.crashes]


def _open_threads(system):
    """Gives the bot five things to ask about, and lets it ask. Returns the threads that the answers will change."""
    repo = system.repo
    system.bot.settings(SETTINGS)
    system.run()
    repo.startable_workflows.add("agent.yml")
    guilty = repo.open_pull("Share one timer between pots", by="writer")
    repo.merge(guilty)
    fixed = repo.open("Crash in steep_timer_reset", f"It segfaults. Bisected to #{guilty}.", by="first")
    original = repo.open("Segfault in the lid sensor after descaling", "It segfaults.", by="second")
    repo.comment(original, "I am on it.")
    threads = {
        "fix": repo.open_pull("Give each pot its timer", f"Fixes #{fixed}", by="visitor"),
        "duplicate": repo.open("Segfault in the lid sensor after descaling", "It segfaults.", by="third"),
        "report": repo.open("Data loss when recipes are synced", "All of them are gone.", by="fourth"),
    }
    system.run()
    system.clock.advance(days=12)
    repo.ci("failure", "failure")
    system.model.script("assistant", answer("", change="open_pull", title="Explain the reading", edits=[ENTRY]))
    repo.order("do explain the empty reading")
    system.run()
    return threads


def _answer_questions(repo):
    """Answers each question with another kind of action. Returns the questions by the words of the chosen option."""

    def question_with(words):
        return next(issue for issue in repo.bot_issues() if words in issue["title"] + issue["body"])

    questions = {words: question_with(words) for words in ("draft pull request", "for a review", "as a duplicate")}
    questions["Fix with agent"] = question_with("CI")
    for words, question in questions.items():
        repo.comment(question["number"], option_number(question, words))
    questions["assign"] = question_with("Data loss")
    repo.order("assign @writer", questions["assign"]["number"])
    return questions


def _count_effects(repo, threads, questions):
    """Counts each effect that must have happened exactly once."""
    replies = {words: repo.bot_comments(question["number"]) for words, question in questions.items()}
    # A start leaves no trace to look for, so one that may have happened is reported and not repeated.
    starts = len(repo.started_workflows) or sum("never confirmed" in reply for reply in replies["Fix with agent"])
    review_requests = [event for event in repo.events_on(threads["fix"]) if event["event"] == "review_requested"]
    closings = [event for event in repo.events_on(threads["duplicate"]) if event["event"] == "closed"]
    return {
        "Branches": len(git(repo.git_folder, "for-each-ref", "--format=x", "refs/heads/six6/").split()),
        "Draft pull requests": sum(pull.draft for pull in repo.pulls.values()),
        "Starts of the workflow": starts,
        "Requests for a review": len(review_requests),
        "Comments on the duplicate": len(repo.bot_comments(threads["duplicate"])),
        "Closings of the duplicate": len(closings),
        "Assignees": len(assignees(repo, threads["report"])),
        **{f'Replies to "{words}"': len(texts) for words, texts in replies.items()},
    }
