"""A comment makes its issue a duplicate only if it says so, and means it."""

import pytest

from tests.threads.stories import thread_of


def original(body, trust):
    who = "lead" if trust == "member" else "ann"
    return thread_of("issue", [f"{who} says {body}"], number=9).events[1].original or None


@pytest.mark.parametrize("trust", ["outsider", "member"])
@pytest.mark.parametrize(
    "body",
    [
        "I wondered whether this is the same as #1, but it is different",
        "Is this the same as #1?",
        "is this a duplicate of #1",
        "Duplicate of https://github.com/made-up/teapot/issues/1 ?",
        "I am not at all convinced that this could really be a duplicate of #1",
        "I don\u2019t think this is a duplicate of #1",
        "NOT a duplicate of #1",
        "At first I thought it was a dupe of #1",
        "If this is a duplicate of #1, close it",
        "It looks the same as #1. It isn't.",
        "Same as #1 at a glance.\n\nThe cause is different, though.",
        "This was wrongly closed as a duplicate of #1",
        "Duplicate of #1\n\nEdit: not a duplicate after all",
    ],
)
def test_a_question_or_a_denial_is_no_claim(body, trust):
    assert original(body, trust) is None


@pytest.mark.parametrize(
    "body", ["Possible duplicate of #1", "This may be the same as #1", "Same as #1, but here I also lose data"]
)
def test_a_hedged_claim_counts_only_from_a_maintainer(body):
    assert original(body, "outsider") is None
    assert original(body, "member") == 1


@pytest.mark.parametrize("trust", ["outsider", "member"])
@pytest.mark.parametrize(
    "body",
    [
        "sorry, i think duplicate of #1",
        "Whoops, this seems to be a duplicate issue: #1",
        "I did not search well. Duplicate of #1",
        "Not a duplicate of #2. It is a duplicate of #1",
        "Duplicate of #1\n\nPlease do not keep opening duplicate issues. Can you follow that one?",
    ],
)
def test_a_claim_is_found(body, trust):
    assert original(body, trust) == 1
