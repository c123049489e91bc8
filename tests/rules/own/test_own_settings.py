"""A mistake in a rule of one's own is named with its line and its remedy, and a fleet shares such rules."""

import pytest

from six6_bot.protocol.errors import UsageError
from six6_bot.rules import built_in_names, names_that_can_be_disabled
from six6_bot.store.settings_file import parse_settings

GOOD = """\
rules:
  own:
    - name: mine
      when:
        kind: issue
        turn: author
      say: Look.
      ask:
        question: What now?
        options:
          - label: bug
  disabled: [mine]
"""


def parse(text):
    return parse_settings(text, "six6.yml", names_that_can_be_disabled(), built_in_names())


@pytest.mark.parametrize(
    ("good", "bad", "line", "remedy"),
    [
        ("name: mine", "name: Report", 3, "a built-in rule is called `report`; choose another name"),
        ("name: mine", "name: my rule", 3, "letters, digits and hyphens"),
        ("  disabled", "    - {name: mine, when: {kind: issue}, say: Hm}\n  disabled", 12, "an earlier rule"),
        ("[mine]", "[mien]", 12, "Did you mean `mine`?"),
        ("      say: Look.\n", "", 3, "lacks `say`"),
        ("kind: issue", "kind: isue", 5, "Did you mean `issue`?"),
        ("kind: issue", "label: bug", 5, "Did you mean `rules.own.when.labels`?"),
        ("kind: issue", "older_than: 3d", 5, "quiet_for and open_for"),
        ("kind: issue", "author: octocat", 5, "outsider, first-time, maintainer or bot"),
        ("kind: issue", "title: '^(a+)+$'", 5, "looks like a regular expression"),
        ("kind: issue", "title: a*b", 5, "only at the start or the end"),
        ("kind: issue", "open_for: 3", 5, "3 working days"),
        ("kind: issue", "reason: approved", 5, "goes with `turn: maintainers`"),
        ("kind: issue", "labels: a\n        without_labels: A", 4, "no thread can match"),
        ("kind: issue\n        turn: author", "kind:", 4, "would match every thread"),
        ("kind: issue", "kind: discussion", 8, "cannot write in Discussions"),
        ("say: Look.", "say: By {autor}.", 7, "Did you mean `{author}`?"),
        ("say: Look.", "say: By {{ author }}.", 7, "Did you mean `{author}`?"),
        ("say: Look.", "say: {author} is new", 7, "starts with *, @ or {"),
        ("say: Look.", "say: {reason}", 7, "Put quotes around"),
        ("say: Look.", "say: Look.\n      turn: author", 8, "Did you mean `rules.own.when.turn`?"),
        ("label: bug", "labels: bug", 11, "Did you mean `rules.own.ask.options.label`?"),
        ("label: bug", "merge: true", 11, "close, reopen and open_issue"),
        ("label: bug", "name: Ignore it", 11, "an option needs comment, label"),
        ("label: bug", "label: needs-decision", 11, "marks the bot's own questions"),
        ("label: bug", "comment: About {title}", 11, "no placeholder here"),
        ("label: bug", "close: true", 11, "completed or not-planned"),
        ("label: bug", "reopen: true", 8, "add `reason: still-happens`"),
        ("label: bug", "close", 11, "with names such as name, comment or label"),
        ("label: bug", "unlabel: [a, b]", 11, "takes one text and no list"),
        ("kind: issue", "assigned: nobody", 5, "should be true or false"),
        ("- label: bug", "label: bug", 10, "should be a list"),
    ],
)
def test_a_mistake_gets_one_message_with_its_line_and_remedy(good, bad, line, remedy):
    with pytest.raises(UsageError) as raised:
        parse(GOOD.replace(good, bad))
    message = f"{raised.value} {raised.value.remedy}"
    assert message.startswith(f"six6.yml:{line}: ")
    assert message.count("six6.yml:") == 1
    assert remedy in message


def test_code_in_a_comment_may_hold_braces():
    [rule] = parse(GOOD.replace("label: bug", "comment: Run `echo ${HOME}`.")).rules.own
    assert rule.ask.options[0].comment == "Run `echo ${HOME}`."


def test_validate_names_the_file_and_the_line(mind):
    mind.settings(GOOD.replace("kind: issue", "kind: isue"))
    result = mind.six6("validate")
    assert result.code == 2
    assert ".github/six6.yml:5: `rules.own.when.kind`" in result.err


def test_validate_takes_a_draft(mind):
    assert "draft.yml is not a file" in mind.six6("validate", "--settings", "draft.yml").err
    (mind.checkout / "draft.yml").write_text(GOOD.replace("mine", "ci"))
    assert "draft.yml:3: " in mind.six6("validate", "--settings", "draft.yml").err


def rules(say, *names, more=""):
    own = ", ".join(f"{{name: {name}, when: {{kind: issue}}, say: {say}}}" for name in names)
    return f"rules: {{own: [{own}], {more}}}"


def test_a_member_of_a_fleet_keeps_the_hubs_rules_unless_it_replaces_them():
    hub = parse(rules("hub", "kept", "replaced", "off", more="disabled: off"))
    member = parse(rules("member", "replaced", "added"))
    own = [(rule.name, rule.say) for rule in member.under(hub).rules.own]
    assert own == [("kept", "hub"), ("replaced", "member"), ("added", "member")]


def test_a_member_may_disable_a_rule_of_the_hub(mind, tmp_path):
    hub_file = tmp_path / "hub/.github/six6.yml"
    hub_file.parent.mkdir(parents=True)
    hub_file.write_text(rules("hub", "theirs"))
    mind.settings("rules: {disabled: theirs}")
    assert mind.six6("validate", SIX6_HUB=str(tmp_path / "hub")).code == 0
    assert mind.six6("validate").code == 2
