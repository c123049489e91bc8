"""Whose turn it is follows from what people did on a thread."""

import pytest

from six6_bot.protocol.settings import Settings
from tests.threads.stories import thread_of, time_of_step, turn_in, world_of

# Each has the steps, the reason, and the step that began the turn.
PULL_REQUESTS = [
    ([], "no-response", 0),
    (["widget-ci-bot says Thanks for this. Can you sign the agreement?"], "no-response", 0),
    (["bob says I need this too!"], "no-response", 0),
    (["lead labels docs"], "no-response", 0),
    (["lead says /six6 sum this up"], "no-response", 0),
    (["lead says @six6 sum this up"], "no-response", 0),
    (["lead says Thanks, I will take a look."], "no-review", 1),
    (["lead objects This leaks."], "changes-requested", 1),
    (["lead objects This leaks.", "second approves"], "changes-requested", 1),
    (["lead objects This leaks.", "ann pushes"], "author-replied", 2),
    (["lead objects This leaks.", "ann says It is freed by the caller."], "author-replied", 2),
    (["lead objects This leaks.", "ann says Right, I will fix that."], "changes-requested", 1),
    (["lead objects This leaks.", "ann requests lead"], "author-replied", 2),
    (["lead objects This leaks.", "ann pushes", "ann says Ping"], "author-replied", 2),
    (["lead reviews Why not a list?"], "reviewed", 1),
    (["lead reviews Why not a list?", "ann pushes", "ann says I'm gonna redo the rest."], "promised", 3),
    (["lead says This is postponed until the release."], "blocked", 1),
    (["lead reviews Why not a list?", "ann says True. I will reimplement it."], "promised", 2),
    (["lead reviews Why not a list?", "ann says Once the parser is in I will use that."], "promised", 2),
    (["lead reviews Why not a list?", "ann says It is slower. If you prefer I will change it."], "author-replied", 2),
    (["lead says It is too early for this.", "ann says Then I guess I'll wait?"], "blocked", 2),
    (["lead reviews Why?", "ann pushes", "second says I will test it.", "ann pushes"], "author-replied", 4),
    (["lead says I will merge this once the test is in."], "reviewed", 1),
    (["lead reviews Why?", "ann says Fixed the first. I will look at the second."], "promised", 2),
    (["lead reviews Why?", "ann says I said I will fix it. Done."], "author-replied", 2),
    (["lead reviews Drop the second commit.", "second approves"], "reviewed", 1),
    (["lead reviews Why?", "bob pushes", "bob forces"], "reviewed", 1),
    (["lead approves"], "approved", 1),
    (["lead says ACK 4f2a9c1"], "approved", 1),
    (["bob says LGTM"], "no-response", 0),
    (["lead approves", "ann pushes"], "author-replied", 2),
    (["lead approves", "second reviews Is this safe?"], "reviewed", 2),
    (["lead approves", "widget-ci-bot says This needs a rebase."], "conflicts", 2),
    (["widget-ci-bot says This needs a rebase.", "ann pushes"], "no-response", 0),
    (["ann drafts"], "draft", 1),
    (["ann drafts", "ann readies"], "no-response", 2),
    (["lead labels S-waiting-on-author"], "label-waits", 1),
    (["lead labels S-waiting-on-author", "ann pushes"], "no-response", 0),
    (["lead labels waiting for review"], "no-response", 0),
    (["lead labels blocked", "ann pushes"], "blocked", 1),
    (["lead says @second can you check the locking?"], "asked-by-name", 1),
    (["lead closes"], "closed", 1),
    (["lead objected This leaks.", "second approves"], "approved", 2),
    (["lead objected This leaks."], "no-review", 1),
    (["lead objected This leaks.", "lead says Please add a test."], "reviewed", 2),
    (["lead says LGTM. Could you rename it?"], "approved", 1),
    (["lead approves", "second says Do not merge this before May."], "approved", 1),
    (["lead approves", "second says Should this wait for May?"], "approved", 1),
    (["lead approves", "second says @ann can you add a test?"], "reviewed", 2),
    (["lead says Concept ACK"], "no-review", 1),
    (["lead reviews Approach ACK 4f2a9c1. Thanks for working on this!"], "no-review", 1),
    (["lead says +1"], "no-review", 1),
    (["lead says cc @second"], "no-review", 1),
    (["lead says Concept NACK"], "reviewed", 1),
    (["lead says Concept ACK, but this leaks."], "reviewed", 1),
    (["lead reviews Why?", "lead pushes Merge branch 'main' into lid"], "reviewed", 1),
]
ISSUES = [
    ([], "no-response", 0),
    (["bob says Same here."], "no-response", 0),
    (["bob says Have you tried oiling it?"], "question-open", 1),
    (["ann says Never mind, I figured it out."], "asks-nothing", 1),
    (["lead labels bug"], "answered", 1),
    (["lead labels bug", "ann says Is there a workaround?"], "asked", 2),
    (["lead says Which version is this?"], "question-open", 1),
    (["lead says Which version is this?", "ann says Version 2.1."], "author-replied", 2),
    (["lead says Can you try main?", "ann says I will try that."], "promised", 2),
    (["lead says Oil it. Let me know if you have any questions.", "ann says Thanks!"], "asks-nothing", 2),
    (["lead labels needs:repro"], "label-waits", 1),
    (["lead says It is by design.", "bob says @second what do you think?"], "asked-by-name", 2),
    (["lead labels bug", "bob says @second what do you think?", "second says It is fine."], "answered", 3),
    (["lead closes", "bob says This still happens on 2.1."], "still-happens", 2),
    (["lead closes", "bob says This still happens.", "cara says #12 fixes this."], "closed", 1),
    (["lead labels bug", "bob says Does it hang, as @second said?"], "asked", 2),
    (["lead closes", "bob says It is still broken.", "cara says Try this.", "bob says Old plugins."], "closed", 1),
    (["lead labels bug", "ann says Is it new?", "bob says Yes, since May.", "ann says I missed it."], "answered", 1),
    (["lead closes", "bob says Does this still happen?"], "closed", 1),
    (["lead closes", "bob says This still happens.", "lead says Please open a new issue."], "closed", 1),
    (["lead says Can you send the log?", "bob says I work with Ann:\n```\nE42\n```"], "author-replied", 2),
    (["lead says Can you send the log?", "bob says [log](https://example.invalid/files/1)"], "author-replied", 2),
    (["lead says Can you send the log?", "bob says +1"], "question-open", 1),
    (["lead says Can you send the log?", "bob says Same here, and it is blocking us."], "question-open", 1),
    (["lead labels bug", "widget-ci-bot labels needs-info", "ann says It is 2.1."], "author-replied", 3),
    (["lead says Closing without a file.", "lead closes", "ann says https://x.invalid/files/1"], "still-happens", 3),
    (["lead says Can you send the log?", "lead closes", "ann says ```\nE42\n```"], "still-happens", 3),
    (["lead says Oil it.", "lead closes", "ann says For others:\n```\noil --lid\n```"], "closed", 2),
    (["lead says Which version?", "stale-bot closes", "ann says Sorry, it is 2.1."], "still-happens", 3),
    (["lead says Which version?", "lead closes", "ann says Thanks!"], "closed", 2),
    (["lead labels bug", "bob says It squeaks for me. Is that known? cc @second"], "asked", 2),
]


@pytest.mark.parametrize("form", ["timeline", "lists"])
@pytest.mark.parametrize(("kind", "stories"), [("pull", PULL_REQUESTS), ("issue", ISSUES)], ids=["pull", "issue"])
def test_each_story_gives_its_turn_from_both_forms_of_backup(kind, stories, form):
    turns = [(steps, turn_in(world_of(thread_of(kind, steps, form=form)))) for steps, _, _ in stories]
    found = [(steps, turn.reason, turn.since) for steps, turn in turns]
    assert found == [(steps, reason, time_of_step(step)) for steps, reason, step in stories]


def test_a_maintainers_own_thread_is_owed_only_once_somebody_is_asked():
    assert turn_in(world_of(thread_of("pull", [], by="lead"))).whose == "author"
    asked = turn_in(world_of(thread_of("pull", ["lead requests second"], by="lead")))
    assert (asked.whose, asked.waits_on) == ("maintainers", ("second",))


@pytest.mark.parametrize(("title", "reason"), [("Segfault in the lid", "severe-in-hand"), ("A squeak", "answered")])
def test_a_report_that_was_taken_stays_owed_only_if_it_is_severe(title, reason):
    assert turn_in(world_of(thread_of("issue", ["lead assigns lead"], title=title))).reason == reason


def test_a_report_hands_its_turn_to_its_fix_unless_it_is_severe_and_the_fix_unfinished():
    def reason(title, steps_of_the_fix):
        fix = thread_of("pull", steps_of_the_fix, number=2, by="bob", body="Fixes #1")
        return turn_in(world_of(thread_of("issue", [], title=title), fix)).reason

    assert reason("Segfault in the lid", []) == "has-fix"
    assert reason("Segfault in the lid", ["bob drafts"]) == "no-response"
    assert reason("The lid squeaks", ["bob closes"]) == "no-response"


@pytest.mark.parametrize(
    ("steps", "reasons"), [([], ["no-response", "duplicate"]), (["ann closes"], ["closed", "no-response"])]
)
def test_of_two_reports_that_are_called_duplicates_of_each_other_one_stays(steps, reasons):
    first = thread_of("issue", ["ann says Duplicate of #2", *steps])
    second = thread_of("issue", ["bob says Duplicate of #1"], number=2, by="bob")
    world = world_of(first, second)
    assert [turn_in(world, number).reason for number in (1, 2)] == reasons


class TestPeople:
    ANSWERED_BY_CARA = thread_of("issue", ["cara says That is by design."])

    @pytest.mark.parametrize("step", ["cara labels bug", "cara closes"])
    def test_whoever_triages_another_persons_thread_is_a_maintainer_in_earlier_ones_too(self, step):
        elsewhere = thread_of("issue", ["bob says Hello", "bob says Hello", step], number=2, by="bob")
        assert turn_in(world_of(self.ANSWERED_BY_CARA, elsewhere)).reason == "answered"

    def test_closing_ones_own_thread_makes_nobody_a_maintainer(self):
        own = thread_of("issue", ["cara closes"], number=2, by="cara")
        assert turn_in(world_of(self.ANSWERED_BY_CARA, own)).reason == "no-response"

    def test_the_settings_name_more_maintainers_and_bots(self):
        assert turn_in(world_of(self.ANSWERED_BY_CARA, settings=Settings(maintainers=["Cara"]))).reason == "answered"
        greeted = thread_of("issue", ["lead says Welcome to the project."])
        assert turn_in(world_of(greeted, settings=Settings(bots=["lead"]))).reason == "no-response"

    @pytest.mark.parametrize(("threads", "reason"), [(3, "answered"), (12, "no-response")])
    def test_an_account_that_always_fills_in_the_same_form_is_a_program(self, threads, reason):
        form = "lead says The following sections might be updated with supplementary data for #{}."
        greeted = [thread_of("issue", [form.format(number)], number=number) for number in range(1, threads + 1)]
        assert turn_in(world_of(*greeted)).reason == reason
