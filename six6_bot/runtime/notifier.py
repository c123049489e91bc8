"""Sends messages to the addresses in `SIX6_NOTIFY`, through apprise."""

from dataclasses import dataclass, field
from functools import cached_property
from importlib.util import find_spec
from typing import Any

from six6_bot.protocol.errors import Notice
from six6_bot.protocol.messages import Fault, Message
from six6_bot.protocol.ports import Deadline
from six6_bot.text import inert
from six6_bot.text.phrases import count

NOTIFY = "SIX6_NOTIFY"
"""The variable, and the name of the health check."""
_LONGEST_WAIT_SECONDS = 20


@dataclass
class Notifier:
    """An address is a secret, and so may be what its service answers. A fault names only its place in the list."""

    addresses: list[str] = field(repr=False)

    def install_notices(self) -> list[Notice]:
        """Returns a warning if apprise is missing. It does not import it, so every run can ask."""
        if find_spec("apprise"):
            return []
        remedy = "Install six6-bot with the extra `notify`, as in `six6-bot[notify]`."
        return [Notice(NOTIFY, "warn", f"{NOTIFY} is set, but apprise is not installed, so nothing is sent", remedy)]

    @property
    def can_send(self) -> bool:
        """Whether apprise is installed, and understands any of the addresses."""
        return any(service is not None for service in self._services)

    def address_faults(self) -> list[Fault]:
        """Returns a fault for each address that apprise does not understand. It sends nothing."""
        remedy = "Write it as apprise's manual shows, with spaces only between addresses."
        return [
            Fault(message=f"Address {number} in {NOTIFY} is not one that apprise can use", remedy=remedy)
            for number, service in enumerate(self._services, 1)
            if service is None
        ]

    def send(self, project: str, messages: list[Message], deadline: Deadline) -> list[Fault]:
        """Tries each message once at each address, and returns what went wrong."""
        faults = self.address_faults()
        for number, service in enumerate(self._services, 1):
            if service is None:
                continue
            if lost := sum(not _send(service, project, message, deadline) for message in messages):
                problem = f"Address {number} in {NOTIFY} did not take {count(lost, 'message')}, which I do not repeat"
                faults.append(Fault(message=problem, remedy="`apprise -vv -b test ADDRESS` shows why."))
        return faults

    @cached_property
    def _services(self) -> list[Any]:
        """Apprise's service for each address, or None where it has none. Without apprise the list is empty."""
        if self.install_notices():
            return []
        import apprise  # It is slow to import, and most runs send nothing.

        services = [apprise.Apprise.instantiate(address) for address in self.addresses]
        for service in services:
            if service is not None and service.overflow_mode == apprise.OverflowMode.UPSTREAM:
                service.overflow_mode = apprise.OverflowMode.SPLIT  # Or a service with a limit refuses a long text.
        return services


def _send(service: Any, project: str, message: Message, deadline: Deadline) -> bool:
    import apprise

    text = inert.printable(message.text) if message.is_writers_own else inert.in_message(message.text)
    result = apprise.Apprise(service).notify(
        title=inert.in_message(inert.one_line(f"{project}: {message.title}")),
        body=f"{text.strip()}\n{inert.link_target(message.link)}".strip(),
        body_format=apprise.NotifyFormat.TEXT,
        timeout=min(_LONGEST_WAIT_SECONDS, 1 + deadline.left),
    )
    return bool(result)
