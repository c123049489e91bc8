"""Finds the bot's posts on the fake GitHub. It goes by the author, since mails and other apps copy markers."""

from datetime import datetime

from tests.fakes.github import BOT

NEEDS_DECISION = "needs-decision"
ENDINGS = (
    "Option ",
    "You chose",
    "I carried out",
    "I skipped",
    "Understood",
    "Nobody answered",
    "needs no decision any more",
)
"""A comment of the bot's with one of these phrases ends a question."""
_QUESTION_START = "**To decide:**"


def by_bot(posts):
    """Returns the issues or comments that the bot wrote."""
    return [post for post in posts if post["user"]["login"] == BOT]


def questions(repo):
    """Returns the Issues that the bot has opened to ask a question, oldest first."""
    return [issue for issue in by_bot(repo.issues.values()) if {"name": NEEDS_DECISION} in issue["labels"]]


def questions_in_comments(repo, number):
    """Returns the comments in which the bot has asked a question on a person's issue."""
    return [comment for comment in by_bot(repo.comments_on(number)) if comment["body"].startswith(_QUESTION_START)]


def endings(repo, number):
    """Returns the text of each comment with which the bot has ended a question on an issue."""
    texts = [text for text in repo.bot_comments(number) if not text.startswith(_QUESTION_START)]
    return [text for text in texts if any(phrase in text for phrase in ENDINGS)]


def created_at(post):
    """Returns when an issue, a comment or an event came to be."""
    return datetime.fromisoformat(post["created_at"])
