"""Changes between two versions of a YAML file are carried over to an edited copy."""

import pytest

from six6_bot.text.yaml_merge import SkippedChange, merge_yaml

OLD = "a:\n  b: 1\n  c: 2\n"


@pytest.mark.parametrize(
    ("new", "edited", "expected"),
    [
        ("a:\n  b: 1\n", "a:\n  b: 5\n  c: 2 # note\n", "a:\n  b: 5\n"),
        ("a:\n  b: 7\n  x: 8\n  y: 9\n", "a:\n  b: 1\n  c: 2", "a:\n  b: 7\n  x: 8\n  y: 9"),
        ("a:\n  x: 8\n  b: 1\n  c: 2\n", "a:\n b: 1\n c: 2\n# End.\n", "a:\n b: 1\n c: 2\n x: 8\n# End.\n"),
        (OLD + "  x: 8\nz: 9\n", OLD, OLD + "  x: 8\nz: 9\n"),
        (OLD + "z: 9\n", "a:\n- 1\n\n# Two.\n- 2\n", "a:\n- 1\n\n# Two.\n- 2\nz: 9\n"),
        ("a:\n  b: 7\n  c: 2\n", "z: &z\n  b: 1\n  c: 2\na: *z\n", "z: &z\n  b: 1\n  c: 2\na:\n  b: 7\n  c: 2\n"),
    ],
    ids=["removed", "several edits", "added first", "added at two depths", "after a list", "an alias"],
)
def test_a_change_is_carried_over(new, edited, expected):
    merged = merge_yaml(OLD, new, edited)
    assert merged.text == expected
    assert merged.skipped == []


@pytest.mark.parametrize(
    ("new", "edited", "skipped"),
    [
        ("a:\n  b: 7\n  c: 2\n", "a:\n  c: 2\n", SkippedChange(("a", "b"), "b: 7")),
        ("a:\n  b: 1\n", "a:\n  b: 1\n  c: 5\n", SkippedChange(("a", "c"), "")),
        (OLD + "  x: 8\n", OLD + "  x: 5\n", SkippedChange(("a", "x"), "x: 8")),
        (OLD + "  x: 8\n", "a: {b: 5, c: 2}\n", SkippedChange(("a",), "a:\n  b: 1\n  c: 2\n  x: 8")),
    ],
    ids=["the owner removed it", "the owner still uses it", "both added it", "on one line"],
)
def test_a_change_to_what_the_owner_changed_is_skipped(new, edited, skipped):
    merged = merge_yaml(OLD, new, edited)
    assert merged.text == edited
    assert merged.skipped == [skipped]
