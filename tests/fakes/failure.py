"""The error reply of the fake GitHub."""

from tests.fakes import shapes


class Failure(Exception):
    """Ends a request with an error reply."""

    def __init__(self, status, message="", headers=None, **more):
        self.reply = status, shapes.error(message) | more, headers or {}
