"""What `six6 doctor --prove` leaves on GitHub, and how a run tells that from people's posts."""

from six6_bot.protocol.base import digest
from six6_bot.protocol.forge import MEMBER_ASSOCIATIONS, Post
from six6_bot.protocol.outbox import marker, marker_in

PROOF_LABEL = "six6-proof"
PROOF_ID = digest("proof")
"""The id in the marker of every post of a proof. No state holds these posts, so they share one."""


def marked_as_proof(text: str) -> str:
    return f"{text.rstrip()}\n\n{marker(PROOF_ID)}"


def is_proof(post: Post) -> bool:
    """Says whether a post is a proof's, whose token may not have been the bot's. A stranger's copy is not."""
    may_have_proved = post.user.is_bot or post.author_association in MEMBER_ASSOCIATIONS
    return may_have_proved and marker_in(post.body) == PROOF_ID
