"""The result of a proof, in a form that can be pasted into a public bug report."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from six6_bot.protocol.health import Health
from six6_bot.setup.preflight import PERMISSIONS
from six6_bot.setup.proof.trial import Step
from six6_bot.text.inert import outside_line, outside_text
from six6_bot.text.templates import render


@dataclass(frozen=True)
class ProofReport:
    health: Health
    steps: Sequence[Step]
    """Empty if no write could be tried."""
    set_up: Mapping[str, str]
    """What a reader of the report needs to know, such as the version and the kind of token."""
    private_names: Mapping[str, str]
    """What to print in place of each name that a public report must not give away."""

    @property
    def has_failed(self) -> bool:
        return not self.steps or "error" in self._results

    @property
    def _results(self) -> set[str]:
        return {self.health.status, *(step.result for step in self.steps)}

    def as_markdown(self) -> str:
        # The preflight cannot see whether Issues may be written, but the steps have shown it.
        checks = [check for check in self.health.own_checks() if not (check.unseen and check.name == PERMISSIONS)]
        report = render(
            "proof/report",
            has_failed=self.has_failed,
            has_warnings="warn" in self._results,
            set_up=self.set_up,
            steps=self.steps,
            checks=checks,
            without_private_names=self._without_private_names,
        )
        return outside_text(report)  # It quotes servers' errors, and is meant to be pasted in public.

    def as_data(self) -> dict[str, Any]:
        """Returns the health as `doctor --json` gives it, with the key `proof`."""
        steps = [asdict(step) | {"detail": outside_line(step.detail)} for step in self.steps]
        return self.health.as_data() | {"proof": {"passed": not self.has_failed, "steps": steps}}

    def _without_private_names(self, text: str) -> str:
        for name in sorted(self.private_names, key=len, reverse=True):
            text = re.sub(re.escape(name), self.private_names[name], text, flags=re.IGNORECASE)
        return text
