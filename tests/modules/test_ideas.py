import json

import pytest

from tests.fakes.model import label_of, seeds

SEEDS, INBOX = "data/topic-lab-seeds.jsonl", "data/inbox.jsonl"
TITLES = [
    "Water level reads empty with a full tank",
    "Full tank, but the water level reads empty",
    "Water level reads empty although the tank is full",
    "Tank is full and water level reads empty",
]


def by_hand(topic="Offline manual for travellers", maturity=50, key="s1", **more):
    fields = {"id": key, "topic": topic, "description": "Ship it.", "source": "daydream", "maturity": maturity}
    return fields | {"created_at": "2026-03-01T10:00:00", **more}


def turned_away(repo, *people):
    for person in people:
        number = repo.open(
            TITLES[len(repo.issues) % 4], "The water level reads empty, but the tank is full.", by=person
        )
        repo.comment(number, "That is limescale. Wipe the level sensor.")
        repo.close(number, "not_planned")
    return number


def events(mind):
    return [task["event"] for task in mind.lines("data/archive/inbox-2026-03.jsonl") if "event" in task]


class TestFromRepeatedCost:
    def test_it_is_sown_watered_planted_once_and_remembered(self, bot, repo, clock):
        turned_away(repo, "a", "b", "c")
        bot.run()
        assert ([seed["maturity"] for seed in bot.seeds()], repo.ideas()) == ([80], [])
        turned_away(repo, "d")
        assert "Opened as Issue 5" in bot.run().out
        [idea], [seed] = repo.ideas(), bot.seeds()
        assert idea["title"].startswith('[topic-lab] Document the answer to "')
        assert idea["labels"] == [{"name": "idea"}]
        parts = ("4 people", "/issues/1) by a", "> That is limescale.", "**First step:**", "backed by 4 reports")
        assert [part for part in parts if part not in idea["body"]] == []
        assert (seed["status"], seed["planted_issue_url"]) == ("planted", idea["html_url"])
        assert events(bot) == ["seed-watered", "seed-watered", "seed-planted"]
        head = bot.head
        bot.run()
        assert bot.head == head

        idea["reactions"] = {"+1": 3, "-1": 1}
        bot.run()
        repo.close(idea["number"])
        turned_away(repo, "e")
        bot.run()
        clock.advance(days=1)
        bot.run()
        assert (len(repo.ideas()), bot.seeds()[0]["planting"]["fate"]) == (1, "done")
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
        titles = [f"pot.spout: {what}" for what in ("wrong colour", "drips at night", "docs are stale", "too slow")]
        titles += [f"{what} throws error" for what in ("Timer", "Saving", "Lid", "Export")] + ["[spam]"] * 4
        for person, title in enumerate(titles):
            repo.close(repo.open(title, title, by=f"user-{person}"), "not_planned")
        local_bot.run()
        assert local_bot.seeds() == []

    def test_what_an_open_issue_covers_waits_until_that_is_closed(self, bot, repo):
        still_open = repo.open(TITLES[0], "The water level reads empty, but the tank is full.", by="z")
        turned_away(repo, "a", "b", "c")
        bot.run()
        assert (repo.ideas(), bot.seeds()[0]["growth"]["held"]) == ([], "#1 is open and covers it")
        repo.close(still_open)
        bot.run()
        assert len(repo.ideas()) == 1

    def test_history_alone_sows_nothing(self, new_bot, repo, clock):
        turned_away(repo, "a", "b", "c", "d")
        clock.advance(days=1)
        new_bot.run()
        assert new_bot.seeds() == []

    def test_a_rolled_back_branch_plants_no_second_issue(self, bot, repo):
        before = bot.head
        turned_away(repo, "a", "b", "c", "d")
        bot.run()
        bot.roll_back(before)
        bot.run()
        assert (len(repo.ideas()), bot.seeds()[0]["status"]) == (1, "planted")

    @pytest.mark.parametrize("refusal", ["close", "comment"])
    def test_a_no_holds_until_three_more_people_ask_and_is_then_named(self, bot, repo, clock, refusal):
        turned_away(repo, "a", "b", "c", "d")
        bot.run()
        first = repo.ideas()[0]
        repo.close(5, "not_planned") if refusal == "close" else repo.order("reject the FAQ has it", 5)
        bot.run()
        assert (first["state"], first["state_reason"]) == ("closed", "not_planned")
        clock.advance(days=8)
        turned_away(repo, "a", "e", "f")
        assert "nothing needs you" in bot.run().out
        turned_away(repo, "g")
        bot.run()
        _, second = repo.ideas()
        assert f"**Decided before**\n- 2 March, in [#5]({first['html_url']})" in second["body"]


class TestFate:
    def verdicts(self, bot):
        return [(decision["issue_number"], decision["status"]) for decision in bot.lines("data/decisions.jsonl")]

    def test_a_no_outlasts_close_with_comment_and_a_rollback_but_not_a_reopening(self, bot, repo, clock):
        bot.append(SEEDS, by_hand(maturity=90))
        before = bot.head
        bot.run()
        repo.order("reject the FAQ has it", 1)
        repo.close(1)
        bot.run()
        bot.roll_back(before)
        bot.run()
        clock.advance(days=1)
        bot.run()
        assert (self.verdicts(bot), len(repo.bot_comments(1)), len(bot.facts())) == ([(1, "rejected")], 1, 1)
        repo.reopen(1)
        clock.advance(days=1)
        bot.run()
        clock.advance(days=1)
        bot.run()
        assert (self.verdicts(bot), bot.facts()) == ([], [])

    def test_seeds_with_one_id_are_told_apart(self, bot, repo):
        bot.append(SEEDS, by_hand("Tea", 90), by_hand("Coffee", 90))
        bot.run()
        repo.order("reject", 2)
        bot.run()
        assert [idea["state"] for idea in repo.ideas()] == ["open", "closed"]
        bot.edit_state(SEEDS, lambda _: json.dumps(by_hand("Cocoa", 90)))
        bot.run()
        assert repo.ideas()[2]["title"] == "[topic-lab] Cocoa"

    def test_a_seed_that_six6_planted_has_a_fate_too(self, bot, repo):
        number = repo.open("[topic-lab] Tea", by="owner")
        bot.append(SEEDS, by_hand("Tea", 90, status="planted", planted_issue_url=f"{repo.web}/issues/{number}"))
        repo.order("reject", number)
        bot.run()
        assert (self.verdicts(bot), repo.bot_comments(number)[0][:10]) == ([(number, "rejected")], "Understood")

    def test_a_muted_seed_stays_muted_when_it_is_sown_again(self, bot, repo, clock):
        turned_away(repo, "a", "b", "c")
        bot.run()
        repo.order(f"mute {bot.seeds()[0]['id']}")
        clock.advance(days=120)
        bot.run()
        turned_away(repo, "d", "e", "f", "g")
        bot.run()
        assert not repo.ideas()


class TestWatering:
    def maturity(self, mind):
        mind.run()
        return mind.seeds()[0]["maturity"]

    def test_only_a_new_person_or_a_persons_first_thread_waters(self, local_bot, repo):
        local_bot.append(SEEDS, by_hand(maturity=30))
        local_bot.run()
        thread = repo.open("Please ship an offline manual", by="a")
        repo.open("The manual has a typo", by="z")
        assert self.maturity(local_bot) == 40
        for person in ("a", "owner", "helper[bot]"):
            repo.comment(thread, "An offline manual, yes", by=person)
        repo.open("Offline manual for travellers", by="helper[bot]")
        assert self.maturity(local_bot) == 40
        for _ in range(9):
            repo.comment(thread, "Me too", by="b")
            local_bot.run()
            repo.open("Offline manual for travellers", by="b")
            repo.order("water s1", thread, by="b")
        assert self.maturity(local_bot) == 60

    def test_six6s_task_adds_ten_and_only_above_eighty_is_ripe(self, mind):
        mind.append(SEEDS, by_hand(maturity=70, own={"kept": [None]}, repo="else/where"))
        for maturity, status in ((80, "active"), (90, "planted"), (90, "planted")):
            mind.append(INBOX, {"type": "topic-lab-water", "seed_id": "s1"})
            mind.six6("pulse", "daily")
            [seed] = mind.seeds()
            assert (seed["maturity"], seed["status"], seed["own"]) == (maturity, status, {"kept": [None]})
        assert "[topic-lab] Offline manual for travellers" in mind.read("tracker/1.md")
        assert not mind.read("tracker/2.md")

    def test_water_for_an_unknown_seed_is_kept_in_the_dead_letter(self, mind):
        mind.append(INBOX, {"type": "topic-lab-water", "seed_id": 7})
        mind.run()
        assert 'No seed fits "7"' in mind.lines("deadletter/inbox-deadletter.jsonl")[0]["reason"]

    def test_a_maintainer_sows_and_waters_by_comment(self, bot, repo):
        thread = repo.order("idea An offline manual. People travel.")
        repo.order("idea A printed manual")
        bot.run()
        for order in ("idea an offline manual", "water", "water offline", f"water {bot.seeds()[0]['id']}", "water"):
            repo.order(order, thread)
        bot.run()
        replies = repo.bot_comments(thread)
        assert (len(replies), "already growing" in replies[1], "90, which is ripe" in replies[5]) == (6, True, True)
        assert [idea["title"] for idea in repo.ideas()] == ["[topic-lab] An offline manual"]
        assert len(bot.seeds()) == 2
        assert "Sown by owner" in repo.ideas()[0]["body"]


class TestNeglect:
    @pytest.mark.parametrize("runs", [1, 15])
    def test_decay_goes_by_elapsed_time_after_the_grace(self, mind, clock, runs):
        mind.append(SEEDS, by_hand(), by_hand(key="low", maturity=10, created_at="2020-01-01"))
        mind.run()
        assert [seed["status"] for seed in mind.seeds()] == ["active", "active"]
        for _ in range(runs):
            clock.advance(days=45 / runs)
            mind.run()
        mind.commit("Something happens")
        mind.run()
        ordinary, low = mind.seeds()
        assert (ordinary["maturity"], ordinary["status"], low["status"]) == (35, "active", "composted")

    def test_water_brings_a_seed_back_from_the_compost(self, mind):
        mind.append(SEEDS, by_hand(maturity=0, status="composted"))
        mind.append(INBOX, {"type": "topic-lab-water", "seed_id": "s1"})
        mind.run()
        assert [(seed["maturity"], seed["status"]) for seed in mind.seeds()] == [(30, "active")]

    def test_health_says_when_nothing_ever_ripens(self, mind, clock):
        mind.append(SEEDS, *(by_hand(key=f"s{number}", maturity=10) for number in range(10)))
        mind.run()
        clock.advance(days=32)
        assert "Topic-lab is barren" in mind.run().out


class TestAttention:
    def ripe(self, *topics):
        return [by_hand(topic, 85, key=topic) for topic in topics]

    def test_ripe_seeds_wait_in_the_brief_and_do_not_decay(self, bot, repo, clock):
        bot.append(SEEDS, *self.ripe("Tea", "Coffee", "Cocoa", "Mate"))
        assert "Mate. (no Issue yet" in bot.run().out
        assert len(repo.ideas()) == 3
        clock.advance(days=200)
        bot.run()
        assert [seed["status"] for seed in bot.seeds()] == ["planted"] * 4

    @pytest.mark.parametrize(("days", "first"), [(13, "Who takes"), (14, "[topic-lab]")])
    def test_a_seed_that_has_waited_two_weeks_takes_the_next_slot(self, bot, repo, clock, days, first):
        bot.settings("attention: {issues_per_week: 0}\n")
        bot.append(SEEDS, *self.ripe("Tea"))
        repo.open("Segfault on start")
        bot.run()
        clock.advance(days=days)
        bot.settings("attention: {issues_per_week: 1}\n")
        bot.run()
        assert [issue["title"].startswith(first) for issue in repo.bot_issues()] == [True]

    @pytest.mark.real_git
    def test_two_runs_at_once_make_three_issues_from_three_seeds(self, bot, repo):
        bot.append(SEEDS, *self.ripe("Tea", "Coffee", "Cocoa"))
        for process in [bot.start("topic-lab"), bot.start("topic-lab")]:
            process.communicate()
        bot.run()
        assert (len(repo.ideas()), {seed["status"] for seed in bot.seeds()}) == (3, {"planted"})

    @pytest.mark.real_git
    def test_a_kill_and_a_rerun_make_three_issues_from_three_seeds(self, bot, repo, github, clock):
        bot.append(SEEDS, *self.ripe("Tea", "Coffee", "Cocoa"))
        github.during("POST", "/issues$", lambda: github.during("POST", "/issues$", lambda: process.kill()))
        process = bot.start()
        process.communicate()
        clock.advance(hours=1)
        bot.run()
        assert (len(repo.ideas()), {seed["status"] for seed in bot.seeds()}) == (3, {"planted"})

    def test_an_open_idea_costs_an_idle_run_no_more_than_ten_requests(self, bot, repo, github):
        repo.private = True
        bot.append(SEEDS, *self.ripe("Tea", "Coffee"))
        bot.run()
        github.requests.clear()
        bot.run()
        assert len(github.requests) <= 10


class TestDreams:
    @pytest.fixture
    def dreamer(self, mind, model):
        mind.variables |= model.variables
        mind.note("2026-01-10", "The manual would not load on the train")
        mind.note("2026-03-01", "A user had no network at the cabin")
        return mind

    def dream(self, model, topic, *cites):
        idea = {"topic": topic, "description": "The manual should work with no network."}
        cites = cites or ("train", "cabin")
        model.script("daydream", lambda request: seeds(idea | {"evidence": [label_of(request, c) for c in cites]}))

    def again(self, mind, clock):
        clock.advance(days=1)
        mind.note("2026-03-01", f"Still thinking at {clock.stamp()}")
        mind.run("daydream")

    def test_a_seed_cites_distant_days_and_its_twin_waters_nothing(self, dreamer, model, clock):
        self.dream(model, "Ship an offline manual")
        dreamer.six6("pulse", "idle")
        self.dream(model, "The manual should be available offline")
        self.again(dreamer, clock)
        [seed] = dreamer.seeds()
        assert [item["url"] for item in seed["citations"]] == ["memory/2026-01-10.md", "memory/2026-03-01.md"]
        assert (seed["maturity"], len(model.asked("daydream"))) == (50, 2)

    def test_a_seed_that_rests_on_one_day_is_dropped(self, dreamer, model):
        self.dream(model, "Ship an offline manual", "train")
        assert "Dropped an idea" in dreamer.run("daydream").err
        assert dreamer.seeds() == []

    def test_it_dreams_once_a_day_at_most_and_only_after_something_new(self, dreamer, model, clock):
        dreamer.run()
        dreamer.commit("Something new")
        dreamer.run()
        assert len(model.asked("daydream")) == 1
        for _ in range(3):
            clock.advance(days=1)
            dreamer.run()
        assert len(model.asked("daydream")) == 2

    def test_a_refused_question_blocks_its_rewording_as_an_idea(self, dreamer, model):
        dreamer.append(INBOX, {"type": "escalation", "msg": "Should we publish the manual offline?"})
        dreamer.run(LLM_MODEL="")
        dreamer.six6("comment", 1, "no", LLM_MODEL="")
        self.dream(model, "Offline copy of the manual")
        assert "refused or muted before" in dreamer.run("daydream").err
        assert dreamer.seeds() == []

    def test_a_dream_that_an_open_request_already_asks_for_is_not_planted(self, local_bot_with_model, repo, model):
        local_bot_with_model.note("2026-01-10", "The manual would not load on the train")
        local_bot_with_model.note("2026-03-01", "A user had no network at the cabin")
        self.dream(model, "Ship an offline manual")
        local_bot_with_model.run("daydream")
        thread = repo.open("An offline manual, please", by="a")
        for person in "bcd":
            repo.comment(thread, "Me too", by=person)
        local_bot_with_model.run()
        [seed] = local_bot_with_model.seeds()
        assert (seed["maturity"], seed["growth"]["held"]) == (90, "#1 is open and covers it")
