"""The promise that every answer from a writer is applied or replied to."""

from datetime import datetime, timedelta

from tests.simulation.overtaking import has_reason_to_skip
from tests.simulation.posts import by_bot, created_at, endings
from tests.simulation.state_files import records_in

SURELY_IN_TIME = timedelta(days=6)
"""An answer within this time of its question came before the question expired."""


def check_answers(system, people, answers, state):
    """Yields a sentence for each answer that was lost or misread. `state` is a clone of the state branch."""
    decisions = _decisions_by_issue(state)
    for answer in answers:
        if answer.number in people.removed_issues:
            continue
        decision = decisions.get(answer.number)
        problem = _problem(system, answer, decision) if decision else "has no question in the state"
        if problem:
            yield f"Day {system.day(answer.at)}: the answer on issue {answer.number} ({answer.description}) {problem}"


def _decisions_by_issue(state):
    decisions = records_in(state, "data/archive/decisions-*", "data/decisions.jsonl")
    return {decision.get("issue_number"): decision for decision in decisions if decision.get("options")}


def _problem(system, answer, decision):
    """Returns what went wrong with an answer, or nothing."""
    repo = system.repo
    issue = repo.threads[answer.number]
    if answer.comment is None:
        is_a_no = decision["status"] == "rejected"
        return "" if is_a_no or _was_settled_unseen(system, answer, decision) else f"left it {decision['status']}"

    replies = [reply for reply in by_bot(repo.comments_on(answer.number)) if reply["id"] > answer.comment["id"]]
    # Nothing can be posted on a locked issue, so there only the state shows what became of an answer.
    is_locked = issue.get("locked")
    # A close as not planned gets no reply, and a vague answer that it has overtaken needs no hint.
    is_overtaken = not answer.meaning and (decision.get("answer") or {}).get("url") == issue["html_url"]
    if not replies and not is_locked and not is_overtaken:
        return "got no reply"
    skips = [reply["body"] for reply in replies if "I skipped" in reply["body"]]
    if skips and not has_reason_to_skip(repo, answer.question, skips[0]):
        return "was skipped, although nothing had changed"
    if (decision.get("answer") or {}).get("url") == answer.comment["html_url"]:
        return _problem_in_applying(repo, answer, decision)
    was_skipped = bool(skips) or (is_locked and has_reason_to_skip(repo, answer.question, ""))
    if (was_skipped and answer.meaning) or _has_reason_not_to_apply(system, answer, decision):
        return ""
    if not answer.meaning:
        has_hint = len(replies) > len(endings(repo, answer.number))
        was_answered_again = bool(decision.get("answer"))
        return "" if has_hint or was_answered_again or is_locked else "got no hint"
    return f"was not applied: the question is {decision['status']}"


def _chosen_option(answer, decision):
    """Returns the number of the option that an answer means, or None for a no."""
    if answer.meaning == "no":
        return None
    number = decision.get("recommended", 1) if answer.meaning == "yes" else int(answer.meaning)
    return None if decision["options"][number - 1]["effect"] == "nothing" else number


def _was_read_as_meant(answer, decision):
    """On a checklist, a yes means every line, and a number means that line."""
    if not decision.get("is_checklist") or answer.meaning == "no":
        is_right_option = decision["answer"].get("option") == _chosen_option(answer, decision)
        return is_right_option and not decision["answer"].get("lines")
    every_line = list(range(1, len(decision["options"]) + 1))
    return decision["answer"].get("lines") == (every_line if answer.meaning == "yes" else [int(answer.meaning)])


def _problem_in_applying(repo, answer, decision):
    """Checks that an answer did what it meant, and that the question was then ended."""
    if not answer.meaning:
        return "was applied, although it says nothing"
    if not _was_read_as_meant(answer, decision):
        return f"was misread: the question is {decision['status']}"
    issue = repo.threads[answer.number]
    if issue.get("locked"):
        return ""
    if not endings(repo, answer.number):
        return "was applied without a word"
    if answer.question is issue and issue["state"] == "open":
        return "was applied, and its question is still open"
    return ""


def _has_reason_not_to_apply(system, answer, decision):
    """Says whether an answer came too late, asked for a change that was no longer needed, or asked for research."""
    if _was_settled_unseen(system, answer, decision):
        came_in_time = answer.at - created_at(answer.question) < SURELY_IN_TIME
        return not (decision["status"] == "expired" and came_in_time)
    was_heard = any(signal_id.endswith(f":{answer.comment['id']}") for signal_id in decision.get("heard", []))
    option = _chosen_option(answer, decision) if answer.meaning else None
    if not was_heard or option is None:
        return False
    effect = decision["options"][option - 1]["effect"]
    return effect == "delegate" or (effect == "write" and decision["status"] == "withdrawn")


def _was_settled_unseen(system, answer, decision):
    """Says whether the question was settled before the first run that was sure to see the answer."""
    if not decision.get("settled_at"):
        return False
    first_sure_run = next(start for start in system.faultless_run_starts if start >= answer.at)
    return datetime.fromisoformat(decision["settled_at"]) < first_sure_run
