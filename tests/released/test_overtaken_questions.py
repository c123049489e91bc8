"""An answer to a question that a release stored is checked like any other."""

import pytest

from tests.released.test_live_state import question

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("runs_between", [0, 1])
def test_the_lines_of_its_list_that_were_overtaken_are_skipped(upgraded, runs_between):
    repo = upgraded.repo
    repo.edit(repo.threads[46], body="It has erased all my recipes.")
    repo.label(41, "display")
    repo.unlabel(41, "display")
    for _ in range(runs_between):
        upgraded.run()
    number = question(upgraded, "Triage 6 issues")["issue_number"]
    repo.comment(number, "yes")
    upgraded.run()
    assert repo.threads[41]["labels"] == []
    assert repo.threads[46]["state"] == "open"
    assert repo.bot_comments(46) == []
    assert repo.bot_comments(number)[0].startswith("I carried out lines 2, 3, 4 and 5.")


def test_the_option_of_an_own_rule_is_skipped(upgraded):
    repo = upgraded.repo
    repo.comment(47, "The makers of the handle sent me here.", by=repo.threads[47]["user"]["login"])
    repo.comment(question(upgraded, "Send #47")["issue_number"], "yes")
    upgraded.run()
    assert repo.threads[47]["state"] == "open"
    assert repo.bot_comments(47) == []
