"""Proves the push to the state branch, and the comment with which the bot replies under one of its commits."""

from contextlib import suppress
from functools import partial

from six6_bot.protocol.errors import Gone
from six6_bot.protocol.forge import CommitComment
from six6_bot.protocol.own_posts import PROOF_ID, marked_as_proof
from six6_bot.setup.proof.trial import Trial
from six6_bot.text.templates import render

_MESSAGE = "doctor: Proved that the bot may push\n"
_COMMENT = "Comment on a commit"


def prove_push(trial: Trial) -> None:
    """Pushes to the state branch itself, since only a real push there meets the rules that cover it."""
    pushed = trial.attempt("Push to the state branch", lambda: trial.branch.push_empty_commit(_MESSAGE, trial.now))
    if pushed is None:
        trial.skip(_COMMENT, "It needs the push.")
        return
    commit, is_new_branch = pushed
    try:
        _prove_comment(trial, commit)
    finally:
        if is_new_branch:
            by_hand = "It can stay: the first run will use it."
            trial.clean_up("Delete the new state branch", lambda: trial.branch.delete_if_at(commit), by_hand=by_hand)


def _prove_comment(trial: Trial, commit: str) -> None:
    body = marked_as_proof(render("proof/comment"))
    post = partial(trial.forge.add_commit_comment, trial.repo, commit, body)
    posted = None
    try:
        posted = trial.attempt(_COMMENT, post, is_optional=True)
    finally:
        delete = partial(_delete_comment, trial, commit, posted)
        by_hand = f"If commit {commit[:7]} has a comment, delete it."
        trial.clean_up("Leave no comment on that commit", delete, by_hand=by_hand)


def _delete_comment(trial: Trial, commit: str, posted: CommitComment | None) -> None:
    """Without `posted` it looks for the marker, since a comment can be made although the reply is lost."""
    with suppress(Gone):
        if comment := posted or trial.forge.own_commit_comment(trial.repo, commit, PROOF_ID):
            trial.forge.delete_commit_comment(trial.repo, comment.id)
