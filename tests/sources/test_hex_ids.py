"""A line of a command's output is no news when only a hex id in it has changed."""

import json

import pytest

from six6_bot.protocol.settings import Command
from six6_bot.sources.command import lines_past_threshold, shape


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("HEAD is at 5c2208c", "HEAD is at e2f9a41"),
        ("HEAD is at 5c2208c", "HEAD is at 1234567"),
        ("3f4e8a9b1c2d web Up 3 hours", "abcdefabcdef web Up 2 days"),
        ("job 123e4567-e89b-12d3-a456-426614174000 done", "job F47AC10B-58CC-4372-A567-0E02B2C3D479 done"),
        (f"image sha256:{'a1' * 32}", f"image sha256:{'9f' * 32}"),
        ("v1.2-3-g5c2208c", "v1.2-4-gabc12de"),
        ("at 0x7ffe12ab", "at 0xdead"),
        ("wrote build_9f8e7d6c.tar", "wrote build_a0b1c2d3.tar"),
        ("link 02:42:ac:11:00:0f", "link 02:42:fe:b1:0a:22"),
    ],
)
def test_lines_that_differ_in_an_id_are_the_same(before, after):
    assert shape(before) == shape(after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("3f4e8a9b1c2d web running", "3f4e8a9b1c2d web exited"),
        ("the page was defaced", "the page was effaced"),
        ("node added", "node dead"),
        ("sda1 failed", "sdb1 failed"),
    ],
)
def test_other_words_are_still_news(before, after):
    assert shape(before) != shape(after)


@pytest.mark.parametrize(("line", "is_past"), [("queue 3 at 987fe12", False), ("size 1048576B", True)])
def test_an_id_is_not_compared_with_the_threshold(line, is_past):
    command = Command(name="check", run=["check"], above=100)
    assert bool(lines_past_threshold(command, [line], set())) == is_past


def test_it_is_told_once(mind, tmp_path):
    output = tmp_path / "output"
    mind.settings(json.dumps({"senses": {"commands": [{"name": "deploys", "run": ["cat", str(output)]}]}}))
    output.write_text("idle")
    mind.run()
    output.write_text("deploy 5c2208c failed")
    assert "command output" in mind.run().err
    output.write_text("deploy e2f9a41 failed")
    assert mind.run().err == ""
