"""What counts as a stated decision, and when two texts agree."""

import pytest

from six6_bot.modules.meditation.statements import stated_decision
from six6_bot.text.wording import agrees


def test_a_decision_comes_with_the_reason_that_follows_it():
    decision = "We don't support Windows XP. Nobody can test on it."
    assert stated_decision(f"Thanks for the report. {decision} Sorry!") == decision


@pytest.mark.parametrize(
    "text",
    [
        "Have we decided to drop the old parser?",
        "Maybe this is by design, I am not sure about it.",
        "If we don't support that, the manual should say so.",
        "So I assumed that this is by design, as in the old parser.",
        "That is another fault (and no case that is not supported) than the one above.",
        "The first argument is intentionally unused in that function.",
        "This is intentional. But I think that it is not worth the trouble.",
        "We deliberately have no tests (yet) for this, because it changes so fast.",
        "Thanks, but we are not going to make these changes.",
        "It's possible that we require you to be viewing the file.",
        "It stays closed since it's not planned upstream.",
        "I pushed a fix for the parser this morning.",
    ],
)
def test_a_question_a_doubt_or_a_condition_decides_nothing(text):
    assert stated_decision(text) == ""


@pytest.mark.parametrize(
    ("claim", "source", "expected"),
    [
        ("No coffee after 2pm", "Decided to stop coffee after 2pm", True),
        ("Python 3.9 is not supported", "We dropped Python 3.9", True),
        ("Call parse before get_node", "get_node stopped working. Call parse first", True),
        ("The width is in textoff", "The width is in textoff (which isn't exposed anywhere)", True),
        ("An upload is rejected if the manifest is old", "Upload rejected because the manifest was old", True),
        ("We support Windows", "We support Linux. We do not support Windows", False),
        ("Windows XP is supported", "Windows XP was dropped", False),
        ("Releases are not cut on Fridays", "Releases are cut on Fridays", False),
        ("We support Windows", "We do not support Windows", False),
        ("We drop Python 3.9", "We will not drop Python 3.9", False),
    ],
)
def test_a_claim_agrees_with_its_source_unless_it_turns_it_around(claim, source, expected):
    assert agrees(claim, source) is expected
