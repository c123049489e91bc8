"""A bot's first run, made once and then copied. Hundreds of tests begin after it, and it is always the same."""

import json
import shutil
from dataclasses import dataclass
from unittest import mock

from tests.fakes.deployment import InMemoryDeployment


@dataclass(frozen=True)
class Exchange:
    """One request to the fake GitHub, as the arguments of its `handle`, and the reply as comparable text."""

    request: tuple
    reply: str


class FirstRun:
    """Runs a new bot once, and remembers what that did to its state and to the fake GitHub."""

    def __init__(self, bot, github):
        self._bot = bot
        self._exchanges = []
        handle = github.handle

        def handle_and_remember(*request):
            reply = handle(*request)
            self._exchanges.append(Exchange(request, _as_text(reply, github)))
            return reply

        with mock.patch.object(github, "handle", handle_and_remember):
            bot.run()

    def copy_to(self, bot, github):
        """Leaves another new bot of the same kind, and its GitHub, as its own first run would have."""
        bot.clock.tick()  # Every command starts a second later.
        for exchange in self._exchanges:
            reply = github.handle(*exchange.request)
            if _as_text(reply, github) != exchange.reply:
                raise AssertionError("GitHub or the clock was changed before the first run. Start from a new bot.")
        if isinstance(bot, InMemoryDeployment):
            bot.remote.head = self._bot.remote.head
        else:
            shutil.copytree(self._bot.base, bot.base)


def _as_text(reply, github):
    """Returns a reply without the server's address, which differs from test to test."""
    return json.dumps(reply).replace(github.url, "")
