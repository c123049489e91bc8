"""What the state knows of the bot's own posts. Anyone can compute a marker, so a marker alone proves nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from six6_bot.protocol.base import digest
from six6_bot.protocol.forge import Post
from six6_bot.protocol.outbox import Receipt, is_by_some_six6, marker, marker_in

PROOF_ID = digest("proof")
"""The id in the marker of every post of `six6 doctor --prove`. No state holds these posts, so they share one."""


@dataclass(frozen=True)
class OwnPosts:
    """The bot's record of what it has posted in its home repository, under whichever identity."""

    repo: str = ""
    logins: frozenset[str] = frozenset()
    """The accounts that the receipts name."""
    issue_numbers: tuple[int, ...] = ()
    """The Issues that it opened, the likeliest to tell of an earlier identity first."""
    urls: Mapping[str, str] = field(default_factory=dict)
    """Where each post stands, by the id in its marker."""
    unconfirmed_texts: Mapping[str, str] = field(default_factory=dict)
    """The whole text of each post that was sent and has no receipt, by the id in its marker."""


class StrayPost(NamedTuple):
    """One of the bot's posts on an issue that is labelled `needs-decision`, where the state has no open question."""

    write_id: str
    receipt: Receipt
    is_issue: bool
    """Whether it is the Issue itself, and not a comment on a person's issue."""


def marked_as_proof(text: str) -> str:
    return f"{text.rstrip()}\n\n{marker(PROOF_ID)}"


def is_proof(post: Post) -> bool:
    """Says whether a post is a proof's, whose token may not have been the bot's. A stranger's copy is not."""
    return marker_in(post.body) == PROOF_ID and is_by_some_six6(post)
