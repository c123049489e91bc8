"""A model as the rest of the agent sees it: where it is, a request to it, and its reply."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from six6_bot.agent.ledger import Dialect
from six6_bot.protocol.base import digest


@dataclass(frozen=True)
class Endpoint:
    """A model at a provider, with the key and the options for calling it."""

    base_url: str
    model: str
    api_key: str = field(repr=False)
    dialect: Dialect = field(default_factory=Dialect, compare=False)
    temperature: float | None = None
    max_output_tokens: int | None = None
    parallel: bool = True
    extra_body: dict[str, Any] = field(default_factory=dict, hash=False)
    """The owner's further fields for each request. They go on top of the dialect's, and None leaves one out."""

    @property
    def id(self) -> str:
        """The name under which its state is stored. A new key or new fields change it, and so are tried at once."""
        parts = [self.base_url, self.api_key]
        if self.extra_body:
            parts.append(str(self.extra_body))
        return f"{self.model}@{digest(*parts, length=6)}"


@dataclass(frozen=True)
class Request:
    """One request to a model. `seconds` is its timeout."""

    messages: list[dict[str, Any]]
    schema: dict[str, Any]
    """Empty for a reply in free text."""
    dialect: Dialect
    max_tokens: int
    seconds: float
    tools: list[dict[str, Any]]


@dataclass(frozen=True)
class Reply:
    """A model's reply. `cut_off` says that it ended at the token limit."""

    text: str
    cut_off: bool = False
    input_tokens: int | None = None
    output_tokens: int | None = None
    message: dict[str, Any] = field(default_factory=dict)
    """As the provider sent it, with any tool calls."""


Chat = Callable[[Endpoint, Request], Reply]
"""Sends exactly one request, and returns the reply or raises ModelError."""
