"""A bare `m` means minutes only where it cannot mean months."""

import pytest


@pytest.mark.parametrize(
    "settings",
    [
        "rules: {own: [{name: old, when: {kind: issue, open_for: 3m}}]}",
        "rules: {unanswered_after: 3M}",
        "ideas: {grace: 3 m}",
        "senses: {background: 3m}",
    ],
)
def test_an_m_that_may_be_months_is_refused(mind, settings):
    mind.settings(settings)
    result = mind.six6("validate")
    assert result.code != 0
    assert "is ambiguous; write 3min for minutes, or 90d for months" in result.out + result.err


def test_an_m_that_can_only_be_minutes_is_read(mind):
    mind.settings(
        "deadline: 8m\ntick: {decay: 5m, batch_every: 30m}\nmodels: {timeout: 2m}\n"
        "work: {subagent_timeout: 3m}\nquestions: {report_grace: 30min}"
    )
    assert mind.six6("validate").code == 0
