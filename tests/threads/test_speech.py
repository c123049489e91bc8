"""What a comment does is read from its words."""

import pytest

from six6_bot.threads.posts.speech import speech_of


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("Which version is this?", "asks"),
        ("Please add a test.", "asks"),
        ("这是哪个版本\uff1f", "asks"),
        ("Let me know if that helps.", "asks"),
        ("Let me know if anything else is missing.", ""),
        ("See https://example.invalid/?", ""),
        ("Any update on this?", "reminds"),
        ("LGTM", "approves"),
        ("utACK 4f2a9c1", "approves"),
        ("Concept ACK", ""),
        ("NACK", ""),
        ("I will fix that tomorrow.", "promises"),
        ("This is still a WIP.", "promises"),
        ("Will  look into that.", "promises"),
        ("Rebased.", "delivers"),
        ("Thanks a lot!", "thanks"),
        ("Thanks, but the log is empty.", ""),
        ("That fixed it.", "solved"),
        ("I am not sure that fixed it.", ""),
        ("This still happens on 2.1.", "persists"),
        ("If it still happens, open a new report.", ""),
        ("Same here.", "confirms"),
        ("Blocked by #12.", "defers"),
    ],
)
def test_the_acts_of_a_comment(text, acts):
    assert " ".join(speech_of(text).acts) == acts


def test_only_a_line_that_asks_addresses_anyone():
    speech = speech_of("Thanks, @ann.\n@Lead can you look at `@decorator` in mail@example.invalid?")
    assert speech.addresses == ("lead",)


@pytest.mark.parametrize(
    ("text", "addresses"),
    [("Is that known? cc @lead", ()), ("Hi @lead. It leaks. Is that known?", ("lead",)), ("Why, @lead?", ("lead",))],
)
def test_whoever_is_only_named_beside_a_question_is_not_asked(text, addresses):
    assert speech_of(text).addresses == addresses


def test_the_end_of_a_long_comment_is_read():
    assert " ".join(speech_of("A line of the log\n" * 1000 + "Is that expected?").acts) == "asks"
