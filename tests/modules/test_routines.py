"""Standing orders: reminders and tasks that repeat, `when`, and research. The clock starts on Monday 2 March 2026."""

import re
from datetime import datetime

import pytest

from tests.fakes.github import TOKEN
from tests.fakes.model import calls, completion, error
from tests.runtime.test_notifying import Phone


def answer(text, *sources, **more):
    return completion({"answer": text, "sources": list(sources), **more})


def id_in(text):
    return re.search(r"routine-[0-9a-f]{8}", text)[0]


def run_at(bot, *times, **options):
    for time in times:
        bot.clock.now = datetime.fromisoformat(f"2026-{time}Z")
        result = bot.six6("run") if options.get("may_fail") else bot.run()
    return result


def release(repo, tag, **more):
    number = len(repo.releases) + 1
    published = {"published_at": repo.hub.clock.tick(), "html_url": f"{repo.web}/releases/tag/{tag}"}
    repo.releases.append({"id": number, "tag_name": tag, **published, **more})


@pytest.fixture
def order(bot, repo):
    """A function that gives a command on a new thread, runs, and returns a function that lists the replies there."""

    def order(words, by="owner"):
        number = repo.order(words, by=by)
        bot.run()

        def replies():
            return repo.bot_comments(number)

        replies.number = number
        return replies

    return order


@pytest.fixture
def assistant(bot, model):
    bot.variables |= model.variables
    model.script("assistant", answer("All is well."))
    return model


@pytest.fixture
def upstream(github):
    return github.repo("other/library")


class TestARepeatingReminder:
    @pytest.mark.slow
    def test_it_comes_each_time_until_it_is_stopped(self, bot, repo, order):
        replies = order("remind me every tuesday to water the fern")
        assert "every Tuesday at 09:00, first on Tuesday 3 March at 09:00: water the fern" in replies()[0]
        run_at(bot, "03-03T08:59")
        assert len(replies()) == 1
        assert "Tuesday 3 March at 09:00: water the fern (your routine)" in run_at(bot, "03-03T09:17").out
        assert "(your routine)" not in run_at(bot, "03-03T10:17", "03-04T09:30").out.partition("owner/project,")[2]
        run_at(bot, "03-10T09:17")
        assert ["here is your reminder: water the fern" in each for each in replies()] == [False, True, True]

        repo.order("routines", replies.number)
        repo.order(f"stop {id_in(replies()[0])}", replies.number)
        assert "fern" not in bot.run().out.partition("owner/project,")[2]
        run_at(bot, "03-17T09:17")
        listed, stopped = replies()[3:]
        assert "water the fern (reminder, next on Tuesday 17 March at 09:00)" in listed
        assert "Stopped" in stopped

    def test_after_misses_it_comes_once(self, bot, order):
        replies = order("remind me every day at 08:00 to stretch")
        run_at(bot, "03-09T12:00", "03-09T13:00")
        assert len(replies()) == 2

    @pytest.mark.slow
    def test_it_keeps_its_hour_when_the_clocks_change(self, bot, order):
        bot.settings("timezone: America/New_York")
        replies = order("remind me every saturday and sunday at 9 to stretch")
        counts = []
        for time in ("03-07T13:30", "03-07T14:00", "03-08T12:30", "03-08T13:00"):
            run_at(bot, time)
            counts.append(len(replies()) - 1)
        assert counts == [0, 1, 1, 2]

    @pytest.mark.slow
    def test_it_rests_during_a_pause_and_then_comes_once(self, bot, repo, order):
        replies = order("remind me every day at 08:00 to stretch")
        repo.order("pause 3d")
        run_at(bot, "03-03T09:00", "03-04T09:00")
        assert len(replies()) == 1
        run_at(bot, "03-05T12:00", "03-05T13:00")
        assert len(replies()) == 2

    def test_it_ends_when_its_writer_loses_access(self, bot, repo, order):
        replies = order("remind me every day at 08:00 to stretch", by="writer")
        repo.access["writer"] = "read"
        run_at(bot, "03-03T09:00")
        assert len(replies()) == 1
        assert "writer no longer has write access" in bot.read("memory/2026-03-03.md")
        assert "no reminders or routines" in order("routines")()[0]

    def test_a_run_with_nothing_due_writes_nothing(self, bot, order, upstream):
        order("remind me every friday to stretch")
        order("when other/library releases")
        head = bot.head
        run_at(bot, "03-02T15:00")
        assert bot.head == head

    @pytest.mark.slow
    def test_it_works_in_a_terminal_and_reaches_a_phone_each_time(self, mind, site):
        phone = Phone(site)
        mind.variables |= {"SIX6_NOTIFY": phone.address}
        routine_id = id_in(mind.six6("remind", "me", "every", "day", "at", "8pm", "to", "floss").out)
        run_at(mind, "03-02T20:00", "03-02T21:00", "03-03T08:00", "03-03T20:00")
        assert ["floss" in message for message in phone.messages] == [True, True]
        assert mind.six6("stop", routine_id).code == 0
        assert routine_id not in mind.six6("routines").out

    def test_there_are_30_at_most(self, bot, repo):
        number = repo.open("Orders", by="owner")
        for index in range(31):
            repo.order(f"remind me every friday to do thing {index}", number)
        bot.run()
        replies = repo.bot_comments(number)
        assert sum("I will remind you" in each for each in replies) == 30
        assert "There are 30 routines already" in replies[-1]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("remind me every monday after lunch to stretch", 'cannot tell what "after lunch" adds'),
        ("remind me every 5 minutes to stretch", 'cannot repeat something "every 5 minutes"'),
        ("every hour check the build", "daily at most"),
        ("every monday", "does not say what to do"),
        (f"every monday {'check this, ' * 100}", "over 1,000 characters"),
        ("when pigs fly", "cannot tell what to wait for"),
        ("when other/library releases v2.0", "cannot tell what to wait for"),
        ("when #3 closes or #4 closes", "cannot tell what to wait for"),
        ("when this closes", "no thread here"),
        ("when other/library releases", "need a token"),
    ],
)
def test_an_order_that_cannot_be_kept_is_refused_with_the_reason(mind, words, reason):
    result = mind.six6(*words.split(" ", 1))
    assert result.code == 1
    assert reason in result.err
    assert "no reminders or routines" in mind.six6("routines").out


class TestATask:
    def test_it_is_understood_with_no_call_sees_its_last_report_and_may_say_nothing(self, bot, order, assistant):
        replies = order("every tuesday at 9:00 sum up what was merged")
        assert not assistant.asked("interpreter")
        assert not assistant.asked("assistant")
        assistant.script("assistant", answer("## Merged\n\n- A lid, thanks to @someone"), answer(""))
        run_at(bot, "03-03T09:17", "03-03T10:17", "03-10T09:17")
        _, report = replies()
        assert "## Merged\n\n- A lid, thanks to @\u200bsomeone" in report
        assert f"`/six6 stop {id_in(replies()[0])}`" in report
        assert len(assistant.asked("assistant")) == 2
        assert "Task: sum up what was merged" in assistant.prompt("assistant")
        assert "- A lid, thanks to" in assistant.prompt("assistant")

    def test_it_is_set_and_stopped_in_ones_own_words(self, bot, repo, order, assistant):
        def command(name, argument):
            return completion({"commands": [{"name": name, "argument": argument}]})

        assistant.script("interpreter", command("every", "every friday look at the open pull requests"))
        replies = order("could you look at the open pull requests on Fridays?")
        assert "every Friday at 09:00" in replies()[0]
        assistant.script("interpreter", command("stop", id_in(replies()[0])))
        assert "Stopped" in order("no more of the Friday one")()[0]
        assert "task for every Friday at 09:00: look at the open" in assistant.prompt("interpreter")

    @pytest.mark.slow
    def test_it_never_runs_twice_on_one_day(self, bot, order, assistant):
        replies = order("every day at 09:00 check the build")
        run_at(bot, "03-04T08:00", "03-04T09:17", "03-05T08:00")
        assert len(replies()) == 2
        run_at(bot, "03-05T09:17")
        assert len(replies()) == 3

    def test_an_evenings_turn_is_not_lost_because_the_last_came_after_midnight(self, bot, order, assistant):
        replies = order("every day at 23:30 check the build")
        run_at(bot, "03-03T00:17", "03-03T23:40")
        assert len(replies()) == 2
        run_at(bot, "03-04T00:17")
        assert len(replies()) == 3

    def test_with_no_model_it_waits_for_one(self, bot, order, model):
        replies = order("every day at 08:00 check the build")
        assert "needs a model" in replies()[0]
        assert "because it needs a model" in run_at(bot, "03-03T09:00").out
        bot.variables |= model.variables
        model.script("assistant", answer("It is green."))
        run_at(bot, "03-03T10:00")
        assert "It is green." in replies()[1]

    @pytest.mark.slow
    def test_one_that_keeps_failing_says_so_once_and_holds_up_no_talk(self, bot, order, assistant):
        replies = order("every day at 08:00 check the build")
        assistant.script("assistant", error(400, "The context length is exceeded"))
        run_at(bot, *(f"03-{day:02}T09:00" for day in range(3, 9)), may_fail=True)
        assert ["keeps failing" in each for each in replies()] == [False, True]
        assistant.script("assistant", answer("It is green."))
        assert "It is green." in order("ask how is the build?")()[0]
        run_at(bot, "03-10T09:00")
        assert "It is green." in replies()[2]

    def test_with_no_thread_its_report_is_a_page_that_the_brief_names(self, mind, model):
        mind.variables |= model.variables
        model.script("assistant", answer("Nothing was merged."))
        routine_id = id_in(mind.six6("every", "tuesday", "sum", "up").out)
        assert f"routines/{routine_id}.md" in " ".join(run_at(mind, "03-03T09:00").out.split())
        assert "Nothing was merged." in mind.read(f"routines/{routine_id}.md")

    def test_once_its_thread_is_gone_it_reports_in_the_brief(self, bot, repo, order, assistant):
        replies = order("every day at 08:00 check the build")
        repo.delete(replies.number)
        assert "Here is my report" in run_at(bot, "03-03T09:00", "03-04T09:00").out

    def test_it_keeps_its_schedules_words_when_its_comment_is_deleted(self, bot, repo, order):
        replies = order("every day at 12:35 sum up")
        repo.delete_comment(repo.comments_on(replies.number)[0])
        repo.order("routines", replies.number)
        bot.run()
        assert "every day at 12:35: sum up" in replies()[-1]

    def test_words_that_a_stranger_removed_leave_its_page(self, bot, repo, order, assistant):
        words = "the kettle whistles purple marmalade"
        number = repo.open("A noise")
        comment = repo.comment(number, f"At night {words}", by="user")
        order("every day at 08:00 sum up")
        assistant.script("assistant", answer(f"Somebody says that {words}."))
        run_at(bot, "03-03T09:00")
        assert any(name.startswith("routines/") for name in bot.files_with(words))
        repo.delete_comment(comment)
        repo.comment(number, "Any news?", by="user")
        bot.run()
        assert [name for name in bot.files_with(words) if "outbox" not in name] == []


class TestTheBudget:
    def test_a_routine_that_will_not_fit_is_refused(self, bot, order):
        bot.settings("budget: {daily_tokens: 40000}")
        replies = [order(f"every {day} check the build")()[0] for day in ("monday", "monday", "monday", "friday")]
        assert ["will not fit the budget" in reply for reply in replies] == [False, False, True, False]
        assert "`budget.daily_tokens`" in replies[2].replace("\\", "")

    @pytest.mark.slow
    def test_routines_stop_at_a_quarter_and_go_on_the_next_day(self, bot, order, assistant):
        first, second = order("every tuesday check the build"), order("every tuesday check the docs")
        assistant.script("assistant", completion({"answer": "Fine."}, usage=(24_000, 100)))
        run_at(bot, "03-03T09:00", "03-03T12:00")
        assert (len(first()), len(second())) == (2, 1)
        assert "Fine." in order("ask how is it?")()[0]
        run_at(bot, "03-04T00:17")
        assert (len(first()), len(second())) == (2, 2)

    def test_thinking_stops_at_half_and_leaves_room_for_routines_and_talk(self, bot, repo, order, assistant):
        replies = order("every day at 20:00 check the build")
        spent = {"ts": bot.clock.now.timestamp(), "model": "m", "input_tokens": 50_000, "output_tokens": 0}
        bot.append("memory/usage.jsonl", spent)
        assistant.requests.clear()
        repo.open("It crashes")
        assert "budget is spent" in bot.run("tick").out
        assert not assistant.requests
        run_at(bot, "03-02T20:00")
        assert "All is well." in replies()[1]
        assert "All is well." in order("ask how is it?")()[0]

    def test_a_share_that_is_nearly_spent_for_the_month_is_a_warning(self, bot, assistant):
        spent = {"ts": bot.clock.now.timestamp(), "model": "m", "input_tokens": 460_000, "output_tokens": 0}
        bot.append("memory/usage.jsonl", spent | {"share": "routines"})
        assert "90% of this month's budget for routines" in bot.run("monitor").out


class TestWhen:
    @pytest.mark.slow
    def test_each_release_of_a_repository_that_is_not_watched_gets_one_comment(self, bot, order, upstream):
        release(upstream, "v1.0")
        replies = order("when other/library releases")
        assert "Its latest is v1.0" in replies()[0]
        release(upstream, "nightly", prerelease=True)
        bot.run()
        assert len(replies()) == 1
        for tags in (["v1.1"], [], ["v1.2", "v1.3"]):
            for tag in tags:
                release(upstream, tag)
            bot.run()
        assert [re.findall(r"\[(v1\.\d)\]", each) for each in replies()[1:]] == [["v1.1"], ["v1.2", "v1.3"]]

    def test_a_task_sees_the_release_and_runs_daily_at_most(self, bot, order, upstream, assistant):
        replies = order("when other/library releases, say whether it breaks us")
        release(upstream, "v2.0", body="The lid is now square")
        bot.run()
        assert "The lid is now square" in assistant.prompt("assistant")
        assert "has released [v2.0]" in replies()[1]
        assert "All is well." in replies()[1]
        release(upstream, "v2.1")
        bot.run()
        assert len(replies()) == 2
        run_at(bot, "03-03T00:17")
        assert "v2.1" in replies()[2]

    def test_the_event_is_told_even_if_the_model_has_nothing_to_say(self, bot, order, upstream, assistant):
        number = upstream.open("The lid rattles")
        replies = order(f"when other/library#{number} closes say what changed")
        assistant.script("assistant", answer(""))
        upstream.close(number)
        bot.run()
        [told] = replies()[1:]
        assert '"The lid rattles" was closed. I have nothing to add on "say what changed".' in told

    @pytest.mark.parametrize("name", ["#{}", "{}", "other/library#{}", "https://github.com/other/library/issues/{}"])
    def test_a_closing_gets_one_comment_and_ends_it(self, bot, repo, order, upstream, name):
        where = upstream if "other" in name else repo
        number = where.open("The lid rattles")
        replies = order(f"when {name.format(number)} closes remind me to drop the workaround")
        assert '"The lid rattles" closes: drop the workaround' in replies()[0]
        where.close(number)
        bot.run()
        where.reopen(number)
        where.close(number)
        bot.run()
        [told] = replies()[1:]
        assert '"The lid rattles" was closed. Your reminder: drop the workaround' in told

    def test_a_closing_is_in_the_brief_if_the_routines_own_thread_is_gone(self, bot, repo, order, upstream):
        number = upstream.open("The lid rattles")
        repo.delete(order(f"when other/library#{number} closes").number)
        upstream.close(number)
        assert '"The lid rattles" was closed' in " ".join(bot.run().out.split())

    @pytest.mark.parametrize(
        "event", ["other/library releases a new version", "other/library#1 is closed or merged, thanks!"]
    )
    def test_the_events_own_words_and_thanks_are_no_task(self, order, upstream, event):
        upstream.open("The lid rattles")
        assert "I will tell you" in order(f"when {event}")()[0]

    def test_its_usage_in_a_terminal_shows_that_the_task_is_optional(self, mind):
        assert "Missing argument 'EVENT [TASK]'" in mind.six6("when").err

    def test_what_cannot_be_waited_for_is_refused(self, repo, order, upstream):
        closed = repo.open("Done")
        repo.close(closed)
        upstream.private = True
        assert "closed already" in order(f"when #{closed} closes")()[0]
        assert "has no thread 999" in order("when #999 closes")()[0]
        assert "does not exist" in order("when nobody/nothing releases")()[0]
        assert "is private" in order("when other/library releases")()[0]

    @pytest.mark.slow
    def test_nothing_leaks_from_a_repository_that_has_turned_private(self, bot, order, upstream):
        replies = order("when other/library releases")
        upstream.private = True
        release(upstream, "v9-secret")
        run_at(bot, "03-03T09:00", "03-04T09:00", "03-05T09:00", "03-06T09:00")
        assert ["is private" in each for each in replies()] == [False, True]
        assert "v9-secret" not in bot.everything()

    def test_it_works_in_a_terminal_with_only_a_token(self, mind, github, upstream):
        mind.variables |= {"GITHUB_TOKEN": TOKEN, "GITHUB_API_URL": github.url}
        assert mind.six6("when", "other/library", "releases").code == 0
        release(upstream, "v1.0")
        assert "other/library has released v1.0" in mind.run().out

    def test_a_sentence_that_begins_with_its_name_is_talk(self, order, assistant):
        assert "All is well." in order("when did we drop 3.9?")()[0]
        assert "All is well." in order("every report says that it is slow")()[0]


class TestResearch:
    @pytest.mark.slow
    def test_it_takes_a_step_a_night_and_reports_when_it_is_done(self, bot, repo, order, assistant):
        number = repo.open("The lid rattles")
        replies = order("research why lids rattle")
        assistant.script(
            "assistant",
            calls(("read-issue", {"number": number})),
            answer(f"One lid rattles, in #{number}.\n\nNext: hinges"),
            answer(f"Lids rattle for want of hinges.\n\nSee #{number}.", is_done=True),
        )
        run_at(bot, "03-02T23:00", "03-03T03:17", "03-03T12:00")
        assert len(replies()) == 1
        run_at(bot, "03-04T03:17", "03-05T03:17")
        assert len(assistant.asked("assistant")) == 3
        assert "Next: hinges" in assistant.prompt("assistant")
        assert "night 2 of 7, with 5 more to come" in assistant.prompt("assistant")
        name = f"routines/{id_in(replies()[0])}.md"
        [report] = replies()[1:]
        assert f"See [#{number}]({repo.web}/issues/{number})" in report
        assert f"/blob/six6-state/{name}" in report
        headings = re.findall(r"(?m)^#+ .*", bot.read(name))
        assert headings == ["# Research: why lids rattle", "## Conclusion", "## Tuesday 3 March 2026"]
        assert "Lids rattle for want of hinges" in bot.log()

    @pytest.fixture
    def page(self, mind, model):
        """The name of the page of a local bot's research, after its first night."""
        mind.variables |= model.variables
        model.script("assistant", answer("One lid rattles."))
        name = f"routines/{id_in(mind.six6('research', 'why lids rattle').out)}.md"
        run_at(mind, "03-03T04:00")
        return name

    @pytest.mark.parametrize("later_notes", ["", "More on lids.\n" * 1000], ids=["short", "long"])
    def test_what_a_person_writes_at_the_top_of_its_page_steers_it_and_stays(self, mind, model, page, later_notes):
        mind.write(page, f"Look only at copper lids.\n\n{mind.read(page)}{later_notes}")
        run_at(mind, "03-04T04:00")
        assert "only at copper" in model.prompt("assistant")
        assert "only at copper" in mind.read(page)
        assert mind.read(page).count("# Research") == 1

    def test_a_page_that_is_not_unicode_is_named_and_left_alone(self, mind, page):
        saved = f"{mind.read(page)}Ask at the café.\n".encode("cp1252")
        mind.write(page, saved)
        result = run_at(mind, "03-04T04:00", may_fail=True)
        assert (mind.base / page).read_bytes() == saved
        assert page in result.out + result.err

    def test_the_assistant_can_read_its_page(self, mind, model, page):
        model.script("assistant", calls(("read-file", {"path": page})), answer("A lid."))
        mind.six6("ask", "What has the research found?")
        assert "One lid rattles." in model.prompt("assistant")

    @pytest.mark.slow
    def test_it_concludes_on_the_seventh_night(self, bot, order, assistant):
        replies = order("research why lids rattle")
        run_at(bot, *(f"03-{day:02}T12:00" for day in range(3, 12)))
        assert len(assistant.asked("assistant")) == 7
        assert "This is the last night" in assistant.prompt("assistant")
        assert len(replies()) == 2

    @pytest.mark.slow
    def test_it_ends_after_its_week_even_if_the_model_never_answers(self, bot, order, assistant):
        replies = order("research why lids rattle")
        assistant.script("assistant", error(500, "Down"))
        run_at(bot, "03-09T12:00", "03-10T12:00", "03-11T12:00", "03-12T12:00", may_fail=True)
        assert ["it has ended" in each for each in replies()] == [False, True]


@pytest.mark.real_git
class TestOnRealGit:
    def test_two_runs_at_once_report_once(self, bot, order, assistant):
        orders = [order("every day at 08:00 check the build"), order("remind me every day at 08:00 to stretch")]
        bot.clock.advance(days=1)
        for process in [bot.start(), bot.start()]:
            process.communicate()
        bot.clock.advance(hours=1)
        bot.run()
        assert [len(replies()) for replies in orders] == [2, 2]

    @pytest.mark.parametrize("moment", ["the model's call", "the comment"])
    def test_a_killed_run_is_made_up_for_once(self, bot, github, order, assistant, moment):
        def kill(_request=None):
            process.kill()
            return answer("All is well.")

        replies = order("every day at 08:00 check the build")
        if moment == "the comment":
            github.during("POST", "/comments$", kill)
        else:
            assistant.script("assistant", kill, answer("All is well."))
        bot.clock.advance(days=1)
        process = bot.start()
        process.communicate()
        assert process.returncode < 0
        for _ in range(2):
            bot.clock.advance(hours=1)
            bot.run()
        assert len(replies()) == 2


def test_a_task_that_waits_for_a_model_is_listed_as_overdue(mind, clock):
    mind.six6("every", "tuesday at 9:00 sum up what was merged")
    clock.advance(days=3)
    assert "due since Tuesday 3 March at 09:00" in mind.six6("routines").out
