"""The life of a seed: daydream sows it, and the topic lab waters, plants or composts it."""

import json
import re

import pytest

from tests.fakes.model import completion, error, finding, found, label_of, seeds

SEEDS = "data/topic-lab-seeds.jsonl"
INBOX = "data/inbox.jsonl"
REPORT_BODY = "The water level reads empty, but the tank is full."
TITLES = [
    "Water level reads empty with a full tank",
    "Full tank, but the water level reads empty",
    "Water level reads empty although the tank is full",
    "Tank is full and water level reads empty",
]


def hand_written_seed(topic="Offline manual for travellers", maturity=50, seed_id="s1", **overrides):
    """Returns a seed as a person would write it, with only the required fields."""
    fields = {"id": seed_id, "topic": topic, "description": "Ship it.", "source": "daydream", "maturity": maturity}
    return fields | {"created_at": "2026-03-01T10:00:00", **overrides}


def report_and_decline(repo, *people):
    """Each person reports the same trouble, and the owner gives the same answer and closes it as not planned."""
    for person in people:
        title = TITLES[len(repo.issues) % len(TITLES)]
        number = repo.open(title, REPORT_BODY, by=person)
        repo.comment(number, "That is limescale. Wipe the level sensor.")
        repo.close(number, "not_planned")


def archived_seed_events(mind):
    return [task["event"] for task in mind.lines("data/archive/inbox-2026-03.jsonl") if "event" in task]


class TestFromRepeatedCost:
    @pytest.mark.slow
    def test_it_is_sown_watered_planted_once_and_remembered(self, bot, repo, clock):
        report_and_decline(repo, "a", "b", "c")
        bot.run()
        assert [seed["maturity"] for seed in bot.seeds()] == [80]
        assert repo.ideas() == []
        report_and_decline(repo, "d")
        assert "Opened as Issue 5" in bot.run().out
        [idea] = repo.ideas()
        [seed] = bot.seeds()
        assert idea["title"].startswith('[topic-lab] Document the answer to "')
        assert idea["labels"] == [{"name": "idea"}]
        assert "4 people" in idea["body"]
        assert "/issues/1) by a" in idea["body"]
        assert "> That is limescale." in idea["body"]
        assert "**First step:**" in idea["body"]
        assert "backed by 4 reports" in idea["body"]
        assert seed["status"] == "planted"
        assert seed["planted_issue_url"] == idea["html_url"]
        assert archived_seed_events(bot) == ["seed-watered", "seed-watered", "seed-planted"]
        head = bot.head
        bot.run()
        assert bot.head == head

        idea["reactions"] = {"+1": 3, "-1": 1}
        bot.run()
        repo.close(idea["number"])
        report_and_decline(repo, "e")
        bot.run()
        clock.advance(days=1)
        bot.run()
        assert len(repo.ideas()) == 1
        assert bot.seeds()[0]["planting"]["fate"] == "done"
        assert "Done, with 3 thumbs up and 1 down. (owner, " in bot.read("MEMORY.md")
        assert "keeps being reported, by 5 people" in bot.read("MEMORY.md")

    def test_a_fault_that_was_mended_and_came_back_asks_for_a_test(self, local_bot, repo, clock):
        for person, when in zip("abcd", ("on start", "on exit", "with two pots", "at night"), strict=True):
            number = repo.open(f"Crash in steep_timer_reset {when}", "Segfault in steep_timer_reset.", by=person)
            repo.comment(number, "Fixed on main.")
            clock.advance(days=1)
            repo.close(number)
            local_bot.run()
        assert "[topic-lab] Add a regression test for" in local_bot.read("tracker/1.md")

    def test_reports_that_share_only_a_component_or_a_fault_word_are_no_idea(self, local_bot, repo):
        faults = ("wrong colour", "drips at night", "docs are stale", "too slow")
        same_component = [f"pot.spout: {fault}" for fault in faults]
        same_fault_word = [f"{part} throws error" for part in ("Timer", "Saving", "Lid", "Export")]
        spam = ["[spam]"] * 4
        for index, title in enumerate(same_component + same_fault_word + spam):
            repo.close(repo.open(title, title, by=f"user-{index}"), "not_planned")
        local_bot.run()
        assert local_bot.seeds() == []

    def test_what_an_open_issue_covers_waits_until_that_is_closed(self, bot, repo):
        still_open = repo.open(TITLES[0], REPORT_BODY, by="z")
        report_and_decline(repo, "a", "b", "c")
        bot.run()
        assert repo.ideas() == []
        assert bot.seeds()[0]["growth"]["held"] == "#1 is open and covers it"
        repo.close(still_open)
        bot.run()
        assert len(repo.ideas()) == 1

    def test_history_alone_sows_nothing(self, new_bot, repo, clock):
        report_and_decline(repo, "a", "b", "c", "d")
        clock.advance(days=1)
        new_bot.run()
        assert new_bot.seeds() == []

    def test_a_rolled_back_branch_plants_no_second_issue(self, bot, repo):
        earlier_head = bot.head
        report_and_decline(repo, "a", "b", "c", "d")
        bot.run()
        bot.roll_back(earlier_head)
        bot.run()
        assert len(repo.ideas()) == 1
        assert bot.seeds()[0]["status"] == "planted"

    @pytest.mark.parametrize("refusal", ["close", "comment"])
    def test_a_no_holds_until_three_more_people_ask_and_is_then_named(self, bot, repo, clock, refusal):
        report_and_decline(repo, "a", "b", "c", "d")
        bot.run()
        first = repo.ideas()[0]
        if refusal == "close":
            repo.close(first["number"], "not_planned")
        else:
            repo.order("reject the FAQ has it", first["number"])
        bot.run()
        assert first["state"] == "closed"
        assert first["state_reason"] == "not_planned"
        clock.advance(days=8)
        report_and_decline(repo, "a", "e", "f")
        assert "nothing needs you" in bot.run().out
        report_and_decline(repo, "g")
        bot.run()
        _, second = repo.ideas()
        assert f"**Decided before**\n- 2 March, in [#5]({first['html_url']})" in second["body"]


class TestOutcomeOfAnIdea:
    def decision_statuses(self, bot):
        """Returns the Issue number and the status of each decision."""
        return [(decision["issue_number"], decision["status"]) for decision in bot.lines("data/decisions.jsonl")]

    @pytest.mark.slow
    def test_a_no_outlasts_close_with_comment_and_a_rollback_but_not_a_reopening(self, bot, repo, clock):
        bot.append(SEEDS, hand_written_seed(maturity=90))
        earlier_head = bot.head
        bot.run()
        repo.order("reject the FAQ has it", 1)
        repo.close(1)
        bot.run()
        bot.roll_back(earlier_head)
        bot.run()
        clock.advance(days=1)
        bot.run()
        assert self.decision_statuses(bot) == [(1, "rejected")]
        assert len(repo.bot_comments(1)) == 1
        assert len(bot.facts()) == 1
        repo.reopen(1)
        clock.advance(days=1)
        bot.run()
        clock.advance(days=1)
        bot.run()
        assert self.decision_statuses(bot) == []
        assert bot.facts() == []

    def test_seeds_with_one_id_are_told_apart(self, bot, repo):
        bot.append(SEEDS, hand_written_seed("Tea", 90), hand_written_seed("Coffee", 90))
        bot.run()
        repo.order("reject", 2)
        bot.run()
        assert [idea["state"] for idea in repo.ideas()] == ["open", "closed"]
        bot.edit_state(SEEDS, lambda _: json.dumps(hand_written_seed("Cocoa", 90)))
        bot.run()
        assert repo.ideas()[2]["title"] == "[topic-lab] Cocoa"

    def test_a_seed_that_was_planted_outside_the_bot_can_be_rejected_too(self, bot, repo):
        number = repo.open("[topic-lab] Tea", by="owner")
        seed = hand_written_seed("Tea", 90, status="planted", planted_issue_url=f"{repo.web}/issues/{number}")
        bot.append(SEEDS, seed)
        repo.order("reject", number)
        bot.run()
        assert self.decision_statuses(bot) == [(number, "rejected")]
        assert repo.bot_comments(number)[0].startswith("Understood")

    def test_a_muted_seed_stays_muted_when_it_is_sown_again(self, bot, repo, clock):
        report_and_decline(repo, "a", "b", "c")
        bot.run()
        repo.order(f"mute {bot.seeds()[0]['id']}")
        clock.advance(days=120)
        bot.run()
        report_and_decline(repo, "d", "e", "f", "g")
        bot.run()
        assert not repo.ideas()


class TestWatering:
    def maturity_after_a_run(self, mind):
        mind.run()
        return mind.seeds()[0]["maturity"]

    @pytest.mark.slow
    def test_only_a_new_person_or_a_persons_first_issue_waters(self, local_bot, repo):
        local_bot.append(SEEDS, hand_written_seed(maturity=30))
        local_bot.run()
        number = repo.open("Please ship an offline manual", by="a")
        repo.open("The manual has a typo", by="z")
        assert self.maturity_after_a_run(local_bot) == 40
        for person in ("a", "owner", "helper[bot]"):
            repo.comment(number, "An offline manual, yes", by=person)
        repo.open("Offline manual for travellers", by="helper[bot]")
        assert self.maturity_after_a_run(local_bot) == 40
        for _ in range(9):
            repo.comment(number, "Me too", by="b")
            local_bot.run()
            repo.open("Offline manual for travellers", by="b")
            repo.order("water s1", number, by="b")
        assert self.maturity_after_a_run(local_bot) == 60

    def test_a_water_task_adds_ten_and_only_above_eighty_is_ripe(self, mind):
        mind.append(SEEDS, hand_written_seed(maturity=70, own={"kept": [None]}, repo="else/where"))
        for maturity, status in ((80, "active"), (90, "planted"), (90, "planted")):
            mind.append(INBOX, {"type": "topic-lab-water", "seed_id": "s1"})
            mind.six6("pulse", "daily")
            [seed] = mind.seeds()
            assert seed["maturity"] == maturity
            assert seed["status"] == status
            assert seed["own"] == {"kept": [None]}
        assert "[topic-lab] Offline manual for travellers" in mind.read("tracker/1.md")
        assert not mind.read("tracker/2.md")

    def test_water_for_an_unknown_seed_is_kept_in_the_dead_letter(self, mind):
        mind.append(INBOX, {"type": "topic-lab-water", "seed_id": 7})
        mind.run()
        assert 'No seed fits "7"' in mind.lines("deadletter/inbox-deadletter.jsonl")[0]["reason"]

    def test_a_maintainer_sows_and_waters_by_comment(self, bot, repo):
        number = repo.order("idea An offline manual. People travel.")
        repo.order("idea A printed manual")
        bot.run()
        seed_id = bot.seeds()[0]["id"]
        for command in ("idea an offline manual", "water", "water offline", f"water {seed_id}", "water"):
            repo.order(command, number)
        bot.run()
        replies = repo.bot_comments(number)
        assert len(replies) == 6
        assert "already growing" in replies[1]
        assert "90, which is ripe" in replies[5]
        assert [idea["title"] for idea in repo.ideas()] == ["[topic-lab] An offline manual"]
        assert len(bot.seeds()) == 2
        assert "Sown by owner" in repo.ideas()[0]["body"]

    @pytest.mark.parametrize("topic", ["Dark mode", "Add tests"])
    def test_a_seeds_whole_topic_names_it(self, mind, topic):
        mind.append(SEEDS, hand_written_seed(topic), hand_written_seed(f"{topic} for the site", seed_id="s2"))
        mind.six6("water", topic.lower())
        assert [seed["maturity"] for seed in mind.seeds()] == [60, 50]

    def test_an_abbreviation_does_not_end_an_ideas_topic(self, mind):
        mind.six6("idea", "Export other formats, e.g. JSON. People ask.")
        assert mind.seeds()[0]["topic"] == "Export other formats, e.g. JSON"

    @pytest.mark.parametrize("growing", ["Drop the dark mode", "Remove the dark mode"])
    def test_an_idea_is_not_taken_for_its_opposite(self, mind, growing):
        mind.six6("idea", growing)
        mind.six6("idea", "Add a dark mode")
        assert [seed["topic"] for seed in mind.seeds()] == [growing, "Add a dark mode"]


class TestDecay:
    @pytest.mark.slow
    @pytest.mark.parametrize("runs", [1, 15])
    def test_decay_goes_by_elapsed_time_after_the_grace(self, mind, clock, runs):
        mind.append(SEEDS, hand_written_seed(), hand_written_seed(seed_id="low", maturity=10, created_at="2020-01-01"))
        mind.run()
        assert [seed["status"] for seed in mind.seeds()] == ["active", "active"]
        for _ in range(runs):
            clock.advance(days=45 / runs)
            mind.run()
        mind.commit("Something happens")
        mind.run()
        ordinary, low = mind.seeds()
        assert ordinary["maturity"] == 35
        assert ordinary["status"] == "active"
        assert low["status"] == "composted"

    @pytest.mark.parametrize("name", ["s1", "offline manual"])
    def test_water_brings_a_seed_back_from_the_compost(self, mind, name):
        mind.append(SEEDS, hand_written_seed(maturity=0, status="composted"))
        mind.append(INBOX, {"type": "topic-lab-water", "seed_id": name})
        mind.run()
        [seed] = mind.seeds()
        assert seed["maturity"] == 30
        assert seed["status"] == "active"

    def test_health_says_when_nothing_ever_ripens(self, mind, clock):
        for number in range(10):
            mind.append(SEEDS, hand_written_seed(seed_id=f"s{number}", maturity=10))
        mind.run()
        clock.advance(days=32)
        assert "Topic-lab is barren" in mind.run().out


class TestPlanting:
    def ripe_seeds(self, *topics):
        return [hand_written_seed(topic, 85, seed_id=topic) for topic in topics]

    def test_ripe_seeds_wait_in_the_brief_and_do_not_decay(self, bot, repo, clock):
        bot.append(SEEDS, *self.ripe_seeds("Tea", "Coffee", "Cocoa", "Mate"))
        assert "Mate. (no Issue yet" in bot.run().out
        assert len(repo.ideas()) == 3
        clock.advance(days=200)
        bot.run()
        assert [seed["status"] for seed in bot.seeds()] == ["planted"] * 4

    @pytest.mark.parametrize(("days", "title_start"), [(13, "Who takes"), (14, "[topic-lab]")])
    def test_a_seed_that_has_waited_two_weeks_takes_the_next_slot(self, bot, repo, clock, days, title_start):
        bot.settings("attention: {issues_per_week: 0}\n")
        bot.append(SEEDS, *self.ripe_seeds("Tea"))
        repo.open("Segfault on start")
        bot.run()
        clock.advance(days=days)
        bot.settings("attention: {issues_per_week: 1}\n")
        bot.run()
        [issue] = repo.bot_issues()
        assert issue["title"].startswith(title_start)

    @pytest.mark.real_git
    def test_two_runs_at_once_make_three_issues_from_three_seeds(self, bot, repo):
        bot.append(SEEDS, *self.ripe_seeds("Tea", "Coffee", "Cocoa"))
        for process in [bot.start("topic-lab"), bot.start("topic-lab")]:
            process.communicate()
        bot.run()
        assert len(repo.ideas()) == 3
        assert {seed["status"] for seed in bot.seeds()} == {"planted"}

    @pytest.mark.real_git
    def test_a_kill_and_a_rerun_make_three_issues_from_three_seeds(self, bot, repo, github, clock):
        bot.append(SEEDS, *self.ripe_seeds("Tea", "Coffee", "Cocoa"))

        def kill_during_the_next_issue():
            github.during("POST", "/issues$", lambda: process.kill())

        # The run is killed while it opens its second Issue.
        github.during("POST", "/issues$", kill_during_the_next_issue)
        process = bot.start()
        process.communicate()
        clock.advance(hours=1)
        bot.run()
        assert len(repo.ideas()) == 3
        assert {seed["status"] for seed in bot.seeds()} == {"planted"}

    def test_an_open_idea_costs_an_idle_run_no_more_than_eleven_requests(self, bot, repo, github):
        repo.private = True
        bot.append(SEEDS, *self.ripe_seeds("Tea", "Coffee"))
        bot.run()
        github.requests.clear()
        bot.run()
        assert len(github.requests) <= 11


class TestDaydreamWithAModel:
    @pytest.fixture
    def bot_with_notes(self, mind, model):
        """A local bot with a model, and two related notes that are weeks apart."""
        mind.variables |= model.variables
        mind.note("2026-01-10", "The manual would not load on the train")
        mind.note("2026-03-01", "A user had no network at the cabin")
        return mind

    def script_idea(self, model, topic, cited_words=("train", "cabin")):
        """Makes the model propose one idea, which cites the notes that contain these words."""

        def reply(request):
            evidence = [label_of(request, word) for word in cited_words]
            idea = {"topic": topic, "description": "The manual should work with no network.", "evidence": evidence}
            return seeds(idea)

        model.script("daydream", reply)

    def daydream_next_day(self, mind, clock):
        """Adds a note, since daydream only runs after something new, and daydreams a day later."""
        clock.advance(days=1)
        mind.note("2026-03-01", f"Still thinking at {clock.stamp()}")
        mind.run("daydream")

    def test_a_seed_cites_distant_days_and_its_rewording_waters_nothing(self, bot_with_notes, model, clock):
        self.script_idea(model, "Ship an offline manual")
        bot_with_notes.six6("pulse", "idle")
        self.script_idea(model, "The manual should be available offline")
        self.daydream_next_day(bot_with_notes, clock)
        [seed] = bot_with_notes.seeds()
        assert [citation["url"] for citation in seed["citations"]] == ["memory/2026-01-10.md", "memory/2026-03-01.md"]
        assert seed["maturity"] == 70, "the two days that it cites count once"
        assert len(model.asked("daydream")) == 2

    def test_a_seed_that_rests_on_one_day_is_dropped(self, bot_with_notes, model):
        self.script_idea(model, "Ship an offline manual", cited_words=["train"])
        assert "Dropped, since the idea does not rest on two" in bot_with_notes.run("daydream").err
        assert bot_with_notes.seeds() == []

    @pytest.mark.slow
    def test_it_dreams_once_a_day_at_most_and_only_after_something_new(self, bot_with_notes, model, clock):
        bot_with_notes.run()
        bot_with_notes.commit("Something new")
        bot_with_notes.run()
        assert len(model.asked("daydream")) == 1
        for _ in range(3):
            clock.advance(days=1)
            bot_with_notes.run()
        assert len(model.asked("daydream")) == 2

    def test_a_refused_question_blocks_its_rewording_as_an_idea(self, bot_with_notes, model):
        bot_with_notes.append(INBOX, {"type": "escalation", "msg": "Should we publish the manual offline?"})
        bot_with_notes.run(LLM_MODEL="")
        bot_with_notes.six6("comment", 1, "no", LLM_MODEL="")
        self.script_idea(model, "Offline copy of the manual")
        assert "refused or muted before" in bot_with_notes.run("daydream").err
        assert bot_with_notes.seeds() == []

    def test_a_dream_that_an_open_request_already_asks_for_is_not_planted(self, local_bot_with_model, repo, model):
        local_bot_with_model.note("2026-01-10", "The manual would not load on the train")
        local_bot_with_model.note("2026-03-01", "A user had no network at the cabin")
        self.script_idea(model, "Ship an offline manual")
        local_bot_with_model.run("daydream")
        number = repo.open("An offline manual, please", by="a")
        for person in "bcd":
            repo.comment(number, "Me too", by=person)
        local_bot_with_model.run()
        [seed] = local_bot_with_model.seeds()
        assert seed["maturity"] == 100
        assert seed["growth"]["held"] == "#1 is open and covers it"


class TestQuietNights:
    @pytest.fixture
    def quiet(self, mind, model):
        """A bot with twenty old notes, which has dreamt once and then hears nothing new."""
        mind.variables |= model.variables
        for day in range(1, 21):
            mind.note(f"2026-02-{day:02}", f"Brewed tea{day} with the kettle")
        mind.run()
        return mind

    def nights_with_a_call(self, mind, model, clock, nights):
        called = []
        for night in range(1, nights + 1):
            clock.advance(days=1)
            before = len(model.asked("daydream"))
            mind.run()
            mind.run("daydream")
            called += [night] * (len(model.asked("daydream")) - before)
        return called

    @pytest.mark.slow
    def test_it_dreams_ever_less_often_and_never_of_the_same(self, quiet, model, clock):
        assert self.nights_with_a_call(quiet, model, clock, 14) == [2, 6, 14]
        samples = [frozenset(re.findall(r"tea\d+", str(request))) for request in model.asked("daydream")]
        assert len(set(samples)) == 4

    @pytest.mark.slow
    def test_a_seed_from_old_notes_is_sown_and_ends_the_pressure(self, quiet, model, clock):
        idea = {"topic": "Log each brew of the kettle", "evidence": ["e1", "e2"]}
        model.script("daydream", seeds(), seeds(idea), seeds())
        assert self.nights_with_a_call(quiet, model, clock, 8) == [2, 6, 8]
        assert [seed["topic"] for seed in quiet.seeds()] == [idea["topic"]]

    @pytest.mark.slow
    def test_they_can_be_switched_off(self, quiet, model, clock):
        quiet.settings("tick: {max_novelty: 0}\n")
        assert self.nights_with_a_call(quiet, model, clock, 4) == [1], "the commit of the settings is news"


@pytest.mark.parametrize("topic", ["Remind people to descale", ""])
def test_the_dreamers_idea_from_older_evidence_becomes_a_seed(local_bot_with_model, repo, model, clock, topic):
    repo.open("Scale in the kettle", by="a")
    local_bot_with_model.run()
    clock.advance(days=1)
    repo.open("The lid rattles", by="b")
    model.script("dreamer", found(finding("Warn of scale before the kettle clogs", "#1") | {"topic": topic}), found())
    local_bot_with_model.run()
    [seed] = local_bot_with_model.seeds()
    assert seed["topic"] == (topic or "Warn of scale before the kettle clogs")


WORKED_OUT = {
    "problem": "People with hard water take limescale for an empty tank.",
    "evidence": "#1 and #2 were both mended by wiping the sensor. Ask @everyone.",
    "smallest_version": "The smallest help is a hint beside the empty reading. It needs one string.",
    "against": "It hides a tank that really is empty.",
}


class TestDevelopment:
    def plant(self, bot, repo, model):
        report_and_decline(repo, "a", "b", "c", "d")
        bot.six6("run", **model.variables)
        [idea] = repo.ideas()
        return idea["body"]

    def test_a_model_works_a_ripe_seed_out_and_that_is_its_issue(self, bot, repo, model):
        model.script("writer", completion(WORKED_OUT))
        body = self.plant(bot, repo, model)
        assert "That is limescale." in model.prompt("writer")
        assert f"**The problem:** {WORKED_OUT['problem']}" in body
        assert f"**The evidence:** [#1]({repo.web}/issues/1) and" in body
        assert f"**The smallest useful version:** {WORKED_OUT['smallest_version']}" in body
        assert f"**What speaks against it:** {WORKED_OUT['against']}" in body
        assert "@everyone" not in body
        assert "topic-lab: Worked out for its Issue" in bot.six6("log").out

    @pytest.mark.parametrize("reply", [error(500, "Down"), completion({"problem": "Hard water."})])
    def test_without_its_work_the_issue_goes_out_plain(self, bot, repo, model, reply):
        model.script("writer", reply)
        body = self.plant(bot, repo, model)
        assert "**First step:**" in body
        assert "The problem" not in body

    @pytest.mark.slow
    def test_it_sees_the_owners_notes_and_is_asked_once_while_the_issue_waits(self, mind, model, clock):
        mind.variables |= model.variables
        mind.settings("attention: {issues_per_week: 0}\nideas: {start: 80}\n")
        model.script("writer", completion(WORKED_OUT))
        mind.six6("idea", "An offline manual")
        for note in ("Needed the manual offline on the train", "Bought milk"):
            mind.six6("note", note)
            mind.run()
        assert len(model.asked("writer")) == 1
        assert "on the train" in model.prompt("writer")
