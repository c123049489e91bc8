"""Which numbers tell two failures of CI apart."""

import pytest

from six6_bot.ci.job_logs.failure import fingerprint_of


@pytest.mark.parametrize("line", ["expected 200, got {}", "assert {} == 200", "exit code {}.", "status='{}'"])
def test_another_value_is_another_failure(line):
    assert fingerprint_of([line.format(404)]) != fingerprint_of([line.format(137)])


@pytest.mark.parametrize(
    "line", ["pot.c:{}: error", 'File "pot.py", line {}, in pour', "{} passed in 0.{}s", "took {} ms", "port 40{}"]
)
def test_another_place_count_or_time_is_the_same_failure(line):
    assert fingerprint_of([line.replace("{}", "404")]) == fingerprint_of([line.replace("{}", "137")])
