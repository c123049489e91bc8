"""What the dashboard's panels say, and that the commands which they offer work as written."""

import json

import pytest

from tests.fakes.deployment import records
from tests.views.dashboard.reading import page_of, paste_for

SEEDS = "data/topic-lab-seeds.jsonl"


def seed(topic, maturity, **more):
    fields = {"id": topic.split()[0].lower(), "topic": topic, "description": "", "source": "", "maturity": maturity}
    return fields | {"created_at": "2026-03-01T10:00:00", **more}


class TestQuestions:
    @pytest.fixture(autouse=True)
    def _red_ci(self, local_bot, repo):
        repo.ci("failure", "failure")
        local_bot.run()

    def test_it_shows_the_options_and_the_command_that_answers(self, local_bot):
        page = page_of(local_bot)
        [asked] = local_bot.lines("data/decisions.jsonl")
        assert page.texts("//*[@id='owed']//ol/li/b") == [option["name"] for option in asked["options"]]
        assert not [link for link in page.links("owed") if "tracker/" in link]
        paste_for(local_bot, page.command("comment"))
        assert local_bot.lines("data/decisions.jsonl")[0]["answer"]["option"] == 1

    def test_each_option_has_its_own_command(self, local_bot):
        commands = page_of(local_bot).texts("//*[@id='owed']//ol/li//code[@class='command']")
        assert len(commands) == len(local_bot.lines("data/decisions.jsonl")[0]["options"])
        paste_for(local_bot, commands[-1])
        assert local_bot.lines("data/decisions.jsonl")[0]["status"] == "rejected"

    def test_a_snoozed_one_is_shown_with_its_dates(self, local_bot):
        local_bot.six6("comment", 1, "/six6 snooze 3d")
        page = page_of(local_bot)
        assert "Snoozed until 5 Mar 2026, answer by 12 Mar 2026" in page.text("snoozed")
        assert page.rows("decisions")[0].startswith("snoozed")

    def test_it_can_be_muted_and_the_mute_lifted(self, local_bot):
        paste_for(local_bot, page_of(local_bot).command("mute"))
        page = page_of(local_bot)
        assert "Since 2 Mar 2026" in page.text("muted")
        assert "CI keeps failing" not in page.text("owed")
        paste_for(local_bot, page.command("unmute"))
        assert page_of(local_bot).text("muted") == ""


def test_a_line_gives_its_reason_and_all_its_evidence_with_who_and_when(local_bot, repo):
    people = [f"user-{number}" for number in range(9)]
    for person in people:
        repo.open("Water level reads empty with a full tank", "It reads empty, but the tank is full.", by=person)
    local_bot.run()
    [finding] = local_bot.findings("recurring")
    details = " ".join(page_of(local_bot).texts("//*[@id='owed' or @id='noticed']//details"))
    assert finding["reason"] in details
    assert len(finding["evidence"]) > 6
    for piece in finding["evidence"]:
        assert f"{piece['label']} {piece['by']}, 2 Mar 2026" in details


def test_it_lists_every_mute_and_the_brief_only_the_last_five(mind):
    for part in ("lid", "spout", "handle", "timer", "cord", "filter"):
        mind.six6("mute", part)
    assert 'Muted: "spout", "handle", "timer", "cord", "filter" and 1 more on the dashboard.' in mind.six6("status").out
    assert len(page_of(mind).rows("muted")) == 6


def test_a_reminder_is_listed_for_later_and_is_owed_on_its_day(mind, clock):
    mind.six6("remind", "friday", "renew the passport")
    [reminder] = page_of(mind).rows("later")
    assert "renew the passport Due on 6 Mar 2026" in reminder
    clock.advance(days=4)
    mind.run()
    page = page_of(mind)
    [line] = page.rows("owed")
    assert "Friday 6 March: renew the passport" in line
    assert "nothing to decide" not in page.text()


def test_a_forgotten_fact_leaves_the_page_although_its_date_was_in_the_brief(mind):
    fact = mind.remember("The marmalade audit is on 3 March")
    mind.run()
    assert "marmalade" in page_of(mind).text("owed")
    mind.six6("forget", fact)
    mind.run()
    assert "marmalade" not in page_of(mind).path.read_text()


class TestSeeds:
    def test_a_fading_one_names_the_day_on_which_it_is_then_composted(self, mind, clock):
        mind.append(SEEDS, seed("Offline manual", 50))
        mind.run()
        [card] = page_of(mind).rows("seeds")
        assert card.startswith("growing")
        assert "it starts to fade on 2 Apr 2026" in card

        clock.advance(days=40)
        mind.run()
        [card] = page_of(mind).rows("seeds")
        assert card.startswith("fading")
        assert "Once four people ask for it" in card
        assert "it is composted on 1 May 2026" in card

        clock.advance(days=19)
        mind.run()
        assert page_of(mind).rows("seeds")[0].startswith("fading")
        clock.advance(days=1)
        mind.run()
        assert page_of(mind).rows("seeds")[0].startswith("composted")

    def test_a_ripe_one_says_what_it_waits_for(self, mind):
        mind.settings("attention: {issues_per_week: 1}")
        mind.append(SEEDS, seed("Offline manual", 90), seed("Printed poster", 90))
        mind.run()
        ripe, planted = page_of(mind).rows("seeds")
        assert ripe.startswith("ripe")
        assert "Its Issue waits its turn, since the bot opens at most 1 a week" in ripe
        assert "Opened as Issue 1 on 2 Mar 2026" in planted

    def test_a_muted_one_is_promised_no_issue(self, mind):
        mind.append(SEEDS, seed("Offline manual", 50))
        mind.run()
        mind.six6("mute", "offline manual")
        [card] = page_of(mind).rows("seeds")
        assert card.startswith("muted")
        assert "I open an Issue" not in card

    def test_its_command_waters_it(self, mind):
        mind.append(SEEDS, seed("Offline manual", 50))
        mind.run()
        paste_for(mind, page_of(mind).command("water"))
        assert mind.seeds()[0]["maturity"] == 60


class TestCost:
    @pytest.fixture(autouse=True)
    def _calls(self, mind):
        call = {"ts": mind.clock.tick(), "model": "llama3:8b", "input_tokens": 1_000_000, "output_tokens": 200_000}
        mind.append("memory/usage.jsonl", call | {"persona": "watcher"}, call | {"persona": "judge"})

    def test_it_has_a_total_and_the_lines_that_set_a_price(self, mind):
        page = page_of(mind)
        assert page.table("cost")[-1] == ["Total", "2", "0", "2,400,000", "no price"]
        [lines] = page.root.xpath("//*[@id='cost']//pre/text()")
        mind.settings(lines)
        assert page_of(mind).table("cost")[-1] == ["Total", "2", "0", "2,400,000", "$0.40"]

    def test_it_covers_the_calendar_month_in_the_configured_zone_as_usage_does(self, mind):
        mind.settings("timezone: Asia/Tokyo")
        call = {"model": "old", "input_tokens": 5, "output_tokens": 0}
        mind.append("memory/usage.jsonl", call | {"ts": "2026-02-28T14:00:00Z"}, call | {"ts": "2026-02-28T16:00:00Z"})
        page = page_of(mind)
        assert mind.six6("usage", "--json").json["total"]["input_tokens"] == 2_000_005
        assert page.table("cost")[-1][:4] == ["Total", "3", "0", "2,400,005"]
        assert page.texts("//*[@id='cost']//g/title") == [
            "1 March · Tokens in 5",
            "2 March · Tokens in 2,000,000 · Tokens out 400,000",
        ]


class TestPulse:
    @pytest.fixture
    def two_months(self, local_bot, repo, clock):
        """March's five issues are answered in 3 hours, and April's in 2 but for one. A pull request waits."""

        def answer_after(hours, count):
            numbers = [repo.open(f"A wish, number {index}", by=f"user-{index}") for index in range(count)]
            clock.advance(hours=hours, minutes=-1)
            for number in numbers:
                repo.comment(number, "Done.")
                repo.close(number)

        answer_after(3, 5)
        repo.open_pull("Add a lid")
        local_bot.run()
        clock.advance(days=31)
        answer_after(2, 4)
        repo.open("Nobody reads this")
        local_bot.run()

    @pytest.mark.usefixtures("two_months")
    def test_it_counts_who_waits_and_gives_each_months_median(self, local_bot):
        page = page_of(local_bot)
        assert page.table("turns")[0] == ["Maintainers", "1", "1"]
        assert page.table("pulse-issues") == [
            ["Mar 2026", "5", "3 hours", "0"],
            ["Apr 2026 so far", "5", "2 hours", "1"],
        ]
        assert page.table("pulse-reviews") == [["Mar 2026", "1", "too few", "1"], ["Apr 2026 so far", "0", "none", "1"]]

    @pytest.mark.usefixtures("two_months")
    def test_it_keeps_the_months_of_threads_that_were_closed_long_ago(self, local_bot, repo, clock):
        clock.advance(days=120)
        repo.open("Something new")
        local_bot.run()
        assert page_of(local_bot).table("pulse-issues")[0] == ["Mar 2026", "5", "3 hours", "0"]

    @pytest.mark.parametrize("ending", ["author closes", "maintainer closes", "merge", "draft", "draft and ready"])
    def test_past_months_stay_as_they_were_when_a_neglected_pull_request_ends(self, local_bot, repo, clock, ending):
        number = repo.open_pull("Add a lid")
        clock.advance(days=72)
        local_bot.run()
        before = page_of(local_bot).table("pulse-reviews")
        assert before[:2] == [["Mar 2026", "1", "too few", "1"], ["Apr 2026", "0", "none", "1"]]
        if ending == "merge":
            repo.merge(number)
        elif "draft" in ending:
            repo.set_draft(number, draft=True)
        else:
            repo.close(number, by="user" if "author" in ending else "owner")
        if "ready" in ending:
            repo.set_draft(number, draft=False)
        local_bot.run()
        after = page_of(local_bot).table("pulse-reviews")
        assert after[:2] == before[:2]
        assert after[2][-1] == ("1" if "ready" in ending else "0")

    def test_an_issue_that_a_bot_closes_as_stale_counts_and_a_mistake_or_a_draft_does_not(self, local_bot, repo, clock):
        neglected = repo.open("Nobody reads this")
        repo.close(repo.open("Wrong repository, sorry"), by="user")
        draft = repo.open_pull("Try a lid", draft=True)
        clock.advance(days=40)
        repo.close(neglected, "not_planned", by="stale[bot]")
        repo.close(draft, by="user")
        local_bot.run()
        page = page_of(local_bot)
        assert page.table("pulse-issues") == [["Mar 2026", "1", "too few", "1"], ["Apr 2026 so far", "0", "none", "0"]]
        assert page.table("pulse-reviews") == []

    def test_a_mind_with_only_notes_has_none(self, mind):
        mind.note("2026-03-01", "Buy more tea")
        mind.run()
        page = page_of(mind)
        assert "Buy more tea" in page.text("memory")
        assert "Pulse" not in page.text()


@pytest.mark.parametrize("named_by", ["option", "variable", "default"])
def test_the_hints_of_an_empty_page_reach_its_own_mind(mind, tmp_path, named_by):
    folder = mind.base if named_by == "default" else tmp_path / "my tea's mind"
    options = ["--base-dir", folder] if named_by == "option" else []
    variables = {"SIX6_BASE_DIR": str(folder)} if named_by == "variable" else {}
    page = page_of(mind, *options, **variables)
    for name in ("run", "idea", "remember", "doctor"):
        paste_for(mind, page.command(name))
    assert json.loads((folder / SEEDS).read_text())["topic"] == "Your idea"
    assert "Your fact" in (folder / "MEMORY.md").read_text()
    assert mind.base.exists() == (named_by == "default")


def test_a_hint_does_not_name_the_home_folder(mind, tmp_path):
    assert page_of(mind, HOME=str(tmp_path)).command("run") == "cd ~/project && six6 run"


def test_a_thought_that_is_pruned_does_not_come_and_go_at_every_tick(local_bot, repo):
    """Seven findings compete for five places, and the history that the dashboard draws gets one line for each place."""
    for part in ("lid", "spout", "handle", "timer", "base", "cord", "filter"):
        repo.open(f"Crash: {part}")
    for _ in range(3):
        local_bot.run("tick")
        local_bot.commit("Something happens")
    assert len(records(local_bot.read("data/course/2026-03.jsonl"))) == 5
