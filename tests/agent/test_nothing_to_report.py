"""A model that says in words that it has nothing is not broken."""

import pytest

from six6_bot.agent.nothing import says_nothing
from six6_bot.modules.assistant.proposing import AssistantReply
from six6_bot.modules.autoloop.judge import Judgement
from six6_bot.modules.daydream.dreaming import Dream
from six6_bot.modules.meditation.reflection import Reflection
from six6_bot.modules.tick.model_threads import ThreadReply
from tests.fakes.model import completion, finding, found

IN_WORDS = completion("Nothing to report.")


@pytest.mark.parametrize(
    "text",
    [
        "Nothing to report.",
        "**No findings.**",
        "None",
        "Findings: none",
        "There is nothing new or notable to report at this time.",
        "I've reviewed the new items, nothing stands out.",
        "No significant issues were found.",
        "I don\N{RIGHT SINGLE QUOTATION MARK}t see anything worth raising.",
        "All quiet. These are routine questions.",
        "Nothing worth keeping today.",
        "Nichts zu berichten.",
        "Rien à signaler.",
        "没有需要报告的内容。",
    ],
)
def test_these_say_nothing(text):
    assert says_nothing(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Nothing works after the update.",
        "No maintainer has replied to the crash.",
        "Nothing to report, except that saving loses data.",
        "The editor crashes on save. Nothing else to report.",
        "No new patterns. See #12, a crash.",
        "I'm sorry, I can't help with that.",
        "None of the uploads succeed.",
    ],
)
def test_these_say_something(text):
    assert not says_nothing(text)


@pytest.mark.parametrize(
    ("answer_type", "name"), [(ThreadReply, "findings"), (Reflection, "operations"), (Dream, "seeds")]
)
def test_it_is_an_empty_list_for_one_call(runs, model, answer_type, name):
    assert getattr(runs.ask(IN_WORDS, answer_type=answer_type), name) == []
    assert len(model.requests) == 1
    assert runs.levels == []


@pytest.mark.parametrize("answer_type", [Judgement, AssistantReply])
def test_it_is_no_verdict_and_no_answer_to_a_question(runs, answer_type):
    assert runs.ask(IN_WORDS, answer_type=answer_type) is None


def test_a_model_that_never_gives_the_form_is_a_fault(runs):
    levels = []
    for _ in range(4):
        runs.ask(IN_WORDS)
        levels.append(runs.levels)
    assert levels == [[], [], [], ["error"]]


def test_a_model_that_has_given_the_form_may_say_it_for_ever(runs):
    runs.ask(found())
    for _ in range(5):
        assert runs.ask(IN_WORDS)


def test_other_prose_is_asked_about_again(runs):
    answer = runs.ask(completion("The editor hangs."), found(finding("It hangs", "#1")))
    assert len(answer.findings) == 1


def test_other_prose_from_a_model_that_knows_the_form_lets_the_evidence_wait(runs):
    runs.ask(found())
    assert runs.ask(completion("A dull day.")) is None
    assert runs.levels == ["info"]
