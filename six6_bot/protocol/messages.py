"""Messages for a phone, a chat or a mailbox, and the record of what has been sent."""

from pydantic import Field

from six6_bot.protocol.base import Record, Time, Versioned

MOST_WAITING = 100
"""Older messages than these are dropped. It leaves room for every routine and many reminders in one run."""


class Message(Record):
    """One notification, in plain text. It is made inert when it is sent."""

    id: str = Field(description="What it is about. The brief's line with this id is not sent as well.")
    title: str
    text: str
    link: str = ""
    is_writers_own: bool = Field(default=False, description="A writer gave the text, so its addresses stay live.")


class Fault(Record):
    """Why an address did not get the last messages. It never holds the address."""

    message: str
    remedy: str


class Notifications(Versioned):
    """`data/notifications.json`."""

    waiting: list[Message] = []
    sent: dict[str, Time] = Field(default={}, description="When each question or line was taken up for sending.")
    morning_sent_at: Time | None = None
    news_since: Time | None = Field(default=None, description="Since when the front has had a line that is not sent.")
    faults: list[Fault] = []
