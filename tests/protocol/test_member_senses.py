"""A fleet member inherits how the hub reads, and none of the hub's own sources."""

from datetime import timedelta

import pytest

from six6_bot.protocol.settings import Senses, Settings

SOURCES = {"calendars": ["team.ics"], "feeds": ["news.xml"], "commands": [{"name": "disk", "run": ["df"]}]}
HUB = Settings.model_validate({"senses": {"git": False, "background": "7d", "requests_per_source": 9} | SOURCES})


@pytest.mark.parametrize("member", [{}, {"senses": {}}, {"senses": SOURCES}])
def test_it_inherits_the_three_settings_and_no_source(member):
    senses = Settings.model_validate(member).under(HUB).senses
    assert senses == Senses(git=False, background=timedelta(days=7), requests_per_source=9)


def test_what_it_sets_holds_even_if_that_is_the_default():
    senses = Settings.model_validate({"senses": {"git": True}}).under(HUB).senses
    assert senses == Senses(git=True, background=timedelta(days=7), requests_per_source=9)
