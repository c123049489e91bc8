"""A fake GitHub that keeps what was said to it."""

import json

from rehearsal.description import Exchange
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
