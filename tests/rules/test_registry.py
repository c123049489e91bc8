"""What holds for all the rules together."""

import re
from pathlib import Path

from six6_bot.rules import RULES
from six6_bot.rules.policy.feedback import feedback_kinds

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "six6_bot"


def test_each_rule_has_a_name_and_a_file_of_its_own():
    assert len({rule.name for rule in RULES}) == len(RULES)
    assert len({type(rule).__module__ for rule in RULES}) == len(RULES)


def test_each_rules_file_is_registered():
    named_rule = re.compile(r'^    name = "[a-z]', re.MULTILINE)
    files_with_a_rule = {path.stem for path in PACKAGE.glob("rules/*.py") if named_rule.search(path.read_text())}
    assert files_with_a_rule == {type(rule).__module__.rpartition(".")[2] for rule in RULES}


def test_no_two_rules_share_a_kind_of_feedback():
    names = [kind.name for kind in feedback_kinds()]
    assert len(set(names)) == len(names)


def test_no_code_compares_a_rules_name_with_a_literal():
    comparison = re.compile(r"""\.rule\s+(?:==|!=|in|not in)\s+[({\[]?["']""")
    for path in [*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.jinja")]:
        assert not comparison.search(path.read_text()), path


def test_a_mistyped_name_in_the_settings_gets_its_line_and_the_nearest_name(mind):
    mind.settings("rules:\n  disabled:\n    - todo\n    - reverts\n")
    result = mind.six6("run")
    assert result.code == 2
    assert ".github/six6.yml:4: `rules.disabled`: `reverts` is no rule" in result.err
    assert "Did you mean `revert`?" in result.err


def test_a_rule_that_is_switched_off_does_not_claim_that_its_fault_is_over(bot, repo):
    question = bot.asked()
    bot.settings("rules: {disabled: CI}")
    result = bot.run()
    assert "green again" not in result.err
    assert "The rule `ci` is switched off" in repo.bot_comments(question)[0]
