"""What a rule of one's own matches, says and offers, with no run."""

from datetime import timedelta

import pytest

from six6_bot.actions import VERBS
from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.own_rules import REASONS_BY_TURN, VERBS_OF_OPTIONS
from six6_bot.rules import rule_of
from six6_bot.threads.turns.turn import Reason, Turn
from tests.rules.own.threads import BOT, MAINTAINER, NOW, REPO, event, findings, rule_input, thread

ACCESS = RepoAccess(home=REPO, project=REPO, writable=REPO)
ASKED = event("comment", 5, excerpt="Which version is this?", **MAINTAINER)
STILL_HAPPENS = [thread(), event("closed", 8, **MAINTAINER), event("comment", 4, excerpt="This still happens on 2.0.")]
UNREAD = thread(state={"coverage": "partial"})


def settings(when="kind: issue", say="Look.", options=""):
    ask = f", ask: {{question: 'What now?', options: [{options}]}}" if options else ""
    return f"rules: {{own: [{{name: mine, when: {{{when}}}, say: '{say}'{ask}}}]}}"


@pytest.fixture
def find(tmp_path):
    return lambda signals, **parts: findings(rule_input(tmp_path, settings(**parts), signals))


@pytest.mark.parametrize(
    ("when", "matching", "other"),
    [
        ("kind: Pull Request", [thread("pull")], [thread()]),
        ("kind: [issue, discussion]", [thread("discussion")], [thread("pull")]),
        ("kind: issue", [thread()], [thread(), event("closed", 1)]),
        ("labels: 'bug, good first issue'", [thread(labels=["Good First Issue", "bug"])], [thread(labels=["bug"])]),
        ("any_label: ['area:*', '[ui]']", [thread(labels=["area:lid"])], [thread(labels=["u", "subarea:lid"])]),
        ("any_label: '[ui]?'", [thread(labels=["[ui]?"])], [thread(labels=["[ui]x"])]),
        ("without_labels: '*'", [thread()], [thread(), event("labeled", 1, state="bug", **MAINTAINER)]),
        ("title: doc", [thread(title="fix(DOC): a typo")], [thread(title="Docker fails")]),
        ("title: crash*", [thread(title="It crashes")], [thread(title="Anticrash mode")]),
        ("title: ['[RFC]', c++]", [thread(title="Use C++20")], [thread(title="R and c")]),
        ("title: 崩溃", [thread(title="启动时崩溃了")], [thread()]),
        ("without_title: WIP", [thread(title="Wipe the lid")], [thread(title="WIP: lid")]),
        ("author: outsider", [thread()], [thread(actor="widget-ci-bot")]),
        ("author: maintainer", [thread(**MAINTAINER)], [thread()]),
        ("author: bot", [thread(**BOT)], [thread(**MAINTAINER)]),
        ("author: first-time", [thread()], [thread(), event("closed", 9), thread(days_ago=5, number=2)]),
        ("author: first-time", [thread("pull")], [thread("pull", **MAINTAINER)]),
        ("last_word: maintainer", [thread(), ASKED, event("comment", 1, **BOT)], [thread(), event("comment", 1)]),
        ("last_word: other", [thread(), event("comment", 1, actor="passer-by")], [thread(), ASKED]),
        ("last_word: nobody", [thread()], [UNREAD]),
        ("author: first-time", [thread("pull")], [thread("pull", association="CONTRIBUTOR")]),
        ("draft: true", [thread("pull", state={"is_draft": True})], [thread("pull")]),
        ("assigned: true", [thread(state={"assignees": ("keeper",)})], [thread()]),
        ("turn: author", [thread(), ASKED], [thread()]),
        ("turn: nobody", [thread(**BOT)], [UNREAD]),
        ("reason: still-happens", STILL_HAPPENS, STILL_HAPPENS[:2]),
        ("turn: maintainers", [thread()], STILL_HAPPENS),
        ("turn_for: 6d", [thread()], [thread(), ASKED]),
        ("open_for: 2 working days", [thread(days_ago=4)], [thread(days_ago=3)]),
        ("quiet_for: 1w", [thread(), event("comment", 1, **BOT), event("status", 1)], [thread(), ASKED]),
        ("quiet_for: 1w", [thread()], [UNREAD]),
    ],
)
def test_each_condition_tells_threads_apart(find, when, matching, other):
    assert len(find(matching, when=when)) == 1
    assert find(other, when=when) == []


def test_the_rules_run_again_when_the_wait_is_over(tmp_path):
    given = rule_input(tmp_path, settings("open_for: 12d"), [thread()])
    assert findings(given) == []
    assert given.wake_at == NOW + timedelta(days=2)


def test_every_reason_and_verb_that_settings_may_name_exists():
    turns = {(reason.whose, Turn(reason, ASKED).reason) for reason in Reason}
    assert {(whose, name) for whose, names in REASONS_BY_TURN.items() for name in names} <= turns
    assert set(VERBS_OF_OPTIONS) <= {verb.name for verb in VERBS}


def test_placeholders_are_filled_once(find):
    say = "{thread} by {author} for {assignees} has {labels} since {since}, as {reason}"
    [finding] = find([thread(title="Hi {author}", labels=["a", "b"])], say=say)
    assert finding.summary == (
        '#1 "Hi {author}" by potter for nobody has a and b since 20 February, as no maintainer has responded'
    )


def test_an_old_date_has_its_year(find):
    [finding] = find([thread(days_ago=365)], say="Open since {since}.")
    assert finding.summary.endswith("Open since 2 March 2025.")


def test_an_option_says_all_that_it_does_and_does_it_in_order(find):
    options = "{close: not planned, assign: keeper, unlabel: new, label: 'a, b c', comment: 'Bye, @{author}.'}"
    [finding] = find([thread()], options=options)
    offer = rule_of(finding).question.offer(finding, ACCESS)
    [option] = offer.options
    assert offer.question == '#1 "The lid rattles": What now?'
    assert option.detail == (
        'I post this on #1, label #1 as "a" and "b c", take the label "new" off #1, assign #1 to keeper '
        "and close #1 as not planned. The comment notifies potter"
    )
    assert [action.verb for action in option.actions] == ["comment", "label", "unlabel", "assign", "close"]
    assert option.actions[0].body == "Bye, @potter."
    assert option.actions[-1].reason == "not_planned"
    assert "@potter" not in option.quote


@pytest.mark.parametrize("opening", [thread(repo="upstream/tool"), thread("discussion")])
def test_a_thread_that_it_cannot_change_gets_only_an_issue_of_its_own(find, opening):
    [line_only] = find([opening], when="open_for: 1d", options="{label: bug}")
    assert not line_only.ask
    [finding] = find([opening], when="open_for: 1d", options="{label: bug}, {open_issue: 'Look at {title}'}")
    [option] = rule_of(finding).question.offer(finding, ACCESS).options
    [action] = option.actions
    assert (action.verb, action.repo, action.title) == ("open_issue", REPO, "Look at The lid rattles")


def test_a_closed_thread_is_offered_no_close(find):
    [finding] = find(STILL_HAPPENS, when="reason: still-happens", options="{close: completed}, {reopen: true}")
    assert [option.name for option in rule_of(finding).question.offer(finding, ACCESS).options] == ["Reopen it"]
