"""What a model is shown, and what becomes of its findings."""

import pytest

from tests.fakes.model import calls, completion, finding, found


@pytest.fixture
def bot(local_bot_with_model):
    return local_bot_with_model


def log_of_today(bot):
    return bot.read("memory/2026-03-02.md")


class TestWhatItIsShown:
    def test_every_request_gives_the_date_and_the_aims(self, bot, repo, model):
        bot.settings("about: A timer for tea, which must work with no network.")
        repo.open("The lid rattles")
        bot.run()
        for request in model.requests:
            assert "Today is Monday 2026-03-02" in request["messages"][0]["content"]
            assert "must work with no network" in request["messages"][0]["content"]
        assert len(model.requests) > 1

    def test_every_request_gives_what_a_person_wrote_in_now_md(self, bot, repo, model):
        bot.append("NOW.md", "We are moving the timer to the new clock chip.")
        repo.open("The lid rattles")
        bot.run()
        for persona in ("watcher", "dreamer"):
            assert "moving the timer to the new clock chip" in model.prompt(persona)

    def test_with_no_aims_it_gives_the_description_and_the_readme(self, bot, repo, model):
        repo.description = "Brews tea."
        repo.open("The lid rattles")
        bot.run()
        assert "Brews tea. A project." in model.prompt("watcher")

    def test_a_thread_comes_with_its_comments_and_its_end(self, bot, repo, model):
        number = repo.open("The lid rattles", "Only when it boils.")
        repo.comment(number, "That is the steam vent.")
        repo.close(number, "not_planned")
        bot.run()
        prompt = model.prompt("watcher")
        assert "Only when it boils." in prompt
        assert "owner, a maintainer, 2026-03-02: That is the steam vent." in prompt
        assert "closed as not planned" in prompt

    def test_an_issue_that_only_commands_the_bot_is_no_evidence(self, bot, repo, model, clock):
        repo.open("Quokka", "/six6 routines", by="owner")
        for part in ("lid", "spout", "handle"):
            repo.comment(repo.open(f"The {part} rattles"), "That is by design, since the steam has to get out.")
            bot.run()
            clock.advance(days=1)
        assert model.asked("daydream")
        assert model.asked("meditation")
        assert "Quokka" not in str(model.requests)

    def test_the_schema_is_in_the_prompt_only_once_the_endpoint_has_ignored_it(self, bot, repo, model):
        model.script("watcher", completion('Sure! {"findings": []}'))
        repo.open("The lid rattles")
        bot.run()
        assert '"properties"' not in model.prompt("watcher")
        repo.open("The spout drips")
        bot.run("tick")
        assert '"properties"' in model.prompt("watcher")

    def test_the_assistant_can_list_the_unreviewed_pull_requests(self, bot, repo, model):
        repo.open("Add a Welsh translation", pull_request={})
        repo.comment(repo.open("Shorten the manual", pull_request={}), "Why this chapter?")
        repo.open("The lid rattles")
        listing = calls(("list-threads", {"kind": "pull", "only": "unanswered"}))
        model.script("assistant", listing, completion({"answer": "One.", "sources": ["#1"]}))
        bot.six6("ask", "Which pull requests are unreviewed?")
        result = model.asked("assistant")[-1]["messages"][-1]["content"]
        assert "1 matches" in result
        assert "Welsh" in result


class TestItsFindings:
    def test_two_thoughts_on_one_issue_are_two(self, bot, repo, model):
        repo.open("Editor hangs on save")
        cause = finding("The editor hang began with the new autosave timer", "#1")
        harm = finding("People lose unsaved drafts when the editor hangs", "#1")
        model.script("watcher", found(cause, harm))
        bot.run()
        brief = bot.six6("status", "--all").out
        assert "autosave timer" in brief
        assert "unsaved drafts" in brief

    @pytest.mark.parametrize("also_cited", [[], ["#2"]])
    def test_two_models_that_make_one_point_get_one_line(self, bot, repo, model, also_cited):
        repo.open("Editor hangs on save")
        repo.open("Add autosave")
        grave = "The hang in #1 loses unsaved drafts on network drives, with no warning"
        mild = "Check before the next release whether autosave may hang and drop drafts kept on slow network drives"
        model.script("watcher", found(finding(grave, "#1", importance=8)))
        model.script("dreamer", found(finding(mild, "#1", *also_cited, importance=6)))
        bot.run()
        assert [each["summary"] for each in bot.findings("idea")] == [grave]

    def test_a_weak_thought_does_not_overwrite_a_strong_one(self, bot, repo, model):
        repo.open("Editor hangs on save")
        strong = finding("The editor hang loses unsaved drafts on network drives", "#1", importance=8)
        model.script("watcher", found(strong), found(finding("The editor hangs", "#1", importance=3)))
        bot.run()
        repo.comment(1, "Here too", by="another")
        assert "network drives" in bot.run("tick").out

    def test_more_good_findings_than_the_subconscious_holds_all_reach_the_brief(self, bot, repo, model):
        bot.settings("tick: {caps: {active_threads: 1}}")
        parts = ("lid", "spout", "handle")
        findings = [finding(f"The {part} scalds", f"#{repo.open(f'Hot {part}')}") for part in parts]
        model.script("watcher", found(*findings))
        brief = bot.run().out
        assert [part for part in parts if f"The {part} scalds" in brief] == list(parts)

    def test_one_that_had_no_room_is_stored_once_is_reinforced_and_fades(self, bot, repo, model, clock):
        bot.settings("tick: {caps: {active_threads: 0}}")
        repo.open("Hot lid")
        scalds = found(finding("The lid scalds", "#1"))
        model.script("watcher", scalds, scalds, found())
        bot.run()
        repo.comment(1, "Mine too", by="another")
        assert "The lid scalds" in bot.run("tick").out
        [entry] = bot.json("subconscious.json")["set_aside"]
        assert entry["strength"] == 5

        clock.advance(days=6)
        repo.open("Nicer colours")
        bot.run()
        assert "set_aside" not in bot.json("subconscious.json")
        assert "Faded: The lid scalds" in bot.six6("log").out

    def test_one_that_was_taken_back_returns_if_its_model_says_it_again(self, bot, repo, model):
        repo.open("Hot lid")
        model.script("watcher", found(finding("The lid scalds", "#1")))
        bot.run()
        repo.comment(1, "Use a cloth.")
        assert "The lid scalds" not in bot.run().out

        assert "The lid scalds" in bot.run("tick").out
        assert 'You thought: "The lid scalds" Since then, #1 was answered' in model.prompt("watcher")
        assert "set_aside" not in bot.json("subconscious.json")

    def test_a_grave_finding_leads_the_brief(self, bot, repo, model, clock):
        repo.open("Add a Welsh translation", pull_request={})
        clock.advance(days=7)
        repo.open("Totals look odd")
        model.script("watcher", found(finding("Invoice totals are silently wrong", "#2", importance=9)))
        brief = bot.run().out
        assert brief.index("silently wrong") < brief.index("Welsh")

    @pytest.mark.parametrize(
        ("importance", "reporter", "is_muted", "lasts"),
        [(8, "user", False, True), (8, "owner", False, True), (7, "user", False, False), (8, "user", True, False)],
    )
    def test_only_a_grave_one_that_nobody_heeds_does_not_fade(
        self, bot, repo, model, clock, importance, reporter, is_muted, lasts
    ):
        bot.settings("attention: {issues_per_week: 0}")
        repo.open("Totals look odd", by=reporter)
        model.script("watcher", found(finding("Totals are silently wrong", "#1", importance=importance)), found())
        bot.run()
        if is_muted:
            bot.six6("mute", bot.findings("idea")[0]["id"])
        clock.advance(days=10)
        assert ("silently wrong." in bot.six6("status").out) == lasts
        bot.run("tick")
        assert bool(bot.findings("idea")) == lasts

    @pytest.mark.parametrize("event", ["was closed", "was answered by a maintainer"])
    def test_a_finding_is_taken_back_when_one_of_its_threads_moves_on(self, bot, repo, model, event):
        repo.open("The lid rattles")
        repo.open("The lid is loose")
        model.script(
            "watcher", found(finding("Two reports on the lid, and neither has an answer", "#1", "#2")), found()
        )
        assert "neither has an answer" in bot.run().out
        if event == "was closed":
            repo.close(2)
        else:
            repo.comment(2, "Tighten the screw.")
        assert "neither has an answer" not in bot.run().out
        assert event in log_of_today(bot)

    def test_a_thread_can_cite_what_its_tool_has_read(self, bot, repo, model):
        repo.close(repo.open("The timer overflows"))
        bot.run()
        repo.open("The kettle never stops")
        thought = finding("The kettle fault is the timer overflow again", "#1", "#2")
        model.script("watcher", calls(("read-issue", {"number": 1})), found(thought))
        bot.run("tick")
        [shown] = bot.findings("idea")
        assert {evidence["label"] for evidence in shown["evidence"]} == {"#1", "#2"}

    def test_what_is_dropped_is_logged_with_its_reason(self, bot, repo, model):
        repo.open("The lid rattles")
        model.script("watcher", found(finding("Buy bananas", "#77"), finding("A lid rattles", "#1", importance=1)))
        bot.run()
        assert "nothing that the model was shown supports it" in log_of_today(bot)
        assert "its importance is only 1" in log_of_today(bot)


class TestTheDreamersIdeas:
    @pytest.fixture
    def sown(self, bot, repo, model, clock):
        """The bot, a day after the Dreamer has sown an idea from four people's reports."""
        reports = [f"#{repo.open('Scale in the kettle', by=f'user{number}')}" for number in range(4)]
        idea = finding("Kettle scale keeps surprising people", *reports)
        idea |= {"topic": "Remind people to descale", "symptoms": ["White flakes in my tea"]}
        model.script("dreamer", found(idea), found())
        bot.run()
        clock.advance(days=1)
        return bot

    def test_citations_water_a_seed_up_to_the_brink(self, sown):
        [seed] = sown.seeds()
        assert seed["maturity"] == 80
        assert seed["status"] == "active"

    @pytest.mark.parametrize(("deleted", "seeds_left"), [(3, 1), (4, 0)])
    def test_a_seed_goes_once_all_its_reports_are_deleted(self, sown, repo, deleted, seeds_left):
        for number in range(1, deleted + 1):
            repo.delete(number)
        repo.open("The lid rattles")
        sown.run()
        assert len(sown.seeds()) == seeds_left

    @pytest.mark.parametrize(("closed", "is_fixed", "is_done"), [(3, True, True), (1, True, False), (4, False, False)])
    def test_a_seed_is_done_once_its_reports_are_fixed(self, sown, repo, closed, is_fixed, is_done):
        if is_fixed:
            repo.merge(repo.open_pull("Add a reminder", "Fixes #1"))
        for number in range(1, closed + 1):
            repo.close(number)
        sown.run()
        assert ("Remind people to descale" not in sown.read("README.md") + sown.read("NOW.md")) == is_done
        assert ("Done, since its reports were fixed" in sown.six6("log").out) == is_done

    def test_one_that_a_commit_has_done_is_not_sown_again_but_can_be_watered(self, sown, repo, model):
        sown.commit("Remind to descale (#2)", {"kettle.py": "remind()"})
        for number in range(1, 5):
            repo.close(number)
        sown.run()
        again = finding("Kettle scale surprises people", f"#{repo.open('Scale again')}")
        model.script("dreamer", found(again | {"topic": "Remind people to descale"}), found())
        sown.run("tick")
        sown.run()
        [seed] = sown.seeds()
        assert seed["status"] == "composted"
        sown.six6("water", seed["id"])
        assert sown.seeds()[0]["status"] != "composted"

    @pytest.mark.parametrize("news_cited", [[], ["#2"]])
    def test_words_with_no_topic_are_an_idea_unless_they_remark_on_the_news(self, bot, repo, model, news_cited):
        topic = "The kettle could count its boils and ask to be descaled"
        repo.open("Scale in the kettle")
        bot.run()
        repo.open("Welsh translation")
        words = f"{topic}, which would spare people the scale that they keep finding in their tea"
        reply = found(finding(words, "#1", *news_cited))
        model.script("dreamer", calls(("read-issue", {"number": 1})), reply, found())
        bot.run("tick")
        bot.run()
        assert [seed["topic"] for seed in bot.seeds()] == ([] if news_cited else [topic])

    @pytest.mark.parametrize("is_confirmed", [True, False])
    def test_a_later_symptom_plants_it_if_the_model_confirms(self, sown, repo, model, clock, is_confirmed):
        repo.open("There are flakes floating in the tea", by="newcomer")
        matches = [{"idea": "i1", "evidence": ["e1"]}] if is_confirmed else []
        model.script("matcher", completion({"matches": matches}))
        sown.run()
        clock.advance(days=1)
        sown.run()
        assert len(model.asked("matcher")) == 1
        assert sown.seeds()[0]["status"] == ("planted" if is_confirmed else "active")

    def test_a_note_that_only_shares_its_words_does_not_plant_it(self, sown, model, clock):
        sown.six6("note", "Bought white tea for the guests")
        clock.advance(days=1)
        brief = " ".join(sown.run().out.split())
        assert "Bought white tea" in model.prompt("matcher")
        assert "Backed by 4 reports; one more and I open an Issue" in brief

    def test_a_report_that_comes_in_the_run_that_plants_it_is_in_its_issue(self, sown, repo, model):
        repo.open("Chalk floats on top", by="newcomer")
        model.script("matcher", completion({"matches": [{"idea": "i1", "evidence": ["e1"]}]}))
        sown.six6("water", sown.seeds()[0]["id"])
        [issue] = [path.read_text() for path in sown.base.glob("tracker/*.md") if "[topic-lab]" in path.read_text()]
        assert "Chalk floats on top" in issue
        assert "Chalk floats on top" in model.prompt("writer")

    def test_a_later_report_in_other_words_waters_it_once(self, sown, repo, model, clock):
        repo.open("Chalk floats on top", by="newcomer")
        model.script("matcher", completion({"matches": [{"idea": "i1", "evidence": ["e1"]}]}))
        for _ in range(2):
            sown.run()
            clock.advance(days=1)
        [seed] = sown.seeds()
        assert seed["maturity"] == 90
