"""No text makes a regular expression of the package slower than linear. A new pattern is covered by itself."""

import re

import pytest

from tests.patterns import Use, package_patterns, slow_flood

pytestmark = pytest.mark.slow


def test_every_pattern_of_the_package_is_linear():
    uses = list(package_patterns())
    assert len(uses) > 100
    slow = {use.where: flood for use in uses if (flood := slow_flood(use))}
    assert slow == {}, "\n".join(f"{where}: {flood}" for where, flood in slow.items())


@pytest.mark.parametrize(
    ("pattern", "method"),
    [
        (r"\beyJ[\w-]{8,}\.[\w-]{8,}", "search"),
        (r"(?m)^\s*::", "search"),
        (r"a*b?a*", "fullmatch"),
        (r"(a+)+b", "search"),
    ],
)
def test_a_quadratic_pattern_is_noticed(pattern, method):
    assert slow_flood(Use("a sample", re.compile(pattern), method)) is not None
