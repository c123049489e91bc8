"""The nightly meditation, which turns the daily logs into facts in MEMORY.md."""

import codecs

import pytest

from tests.fakes.model import completion, error, label_of, operations

POLICY = "Releases are only cut from the stable branch, after a week of soak testing."


def publish_release(repo, tag):
    release_id = next(repo.hub.ids)
    published_at = repo.hub.clock.tick()
    repo.releases.append({"id": release_id, "tag_name": tag, "published_at": published_at, "html_url": repo.web})


def reply_with_operation(text, cited_words, op="add", fact=""):
    """Returns a scripted reply with one reply_with_operation, which cites the evidence that contains `cited_words`."""

    def reply(request):
        return operations({"op": op, "text": text, "fact": fact, "evidence": [label_of(request, cited_words)]})

    return reply


def run_next_day(mind, clock, command="run"):
    clock.advance(days=1)
    return mind.run(command)


def fact_texts(mind):
    """Returns the facts of MEMORY.md without their bullets and sources."""
    return [line.removeprefix("- ").partition(" (")[0] for line in mind.facts()]


class TestWithoutAModel:
    def test_a_decision_is_kept_with_its_id_date_source_and_author(self, bot, repo, clock):
        answer = repo.comment(bot.asked(), "/six6 reject it is a known flake", by="writer")
        bot.run()
        assert not bot.facts()
        run_next_day(bot, clock)
        [fact] = bot.facts()
        assert f"No (it is a known flake). (writer, 2026-03-02, [#1]({answer['html_url']})) `fact-" in fact
        assert "- **2026-03-02**: Added `fact-" in bot.read("data/evolution.md")

    def test_a_newer_release_supersedes_the_last_which_stays_searchable(self, local_bot, repo, clock):
        for tag in ("v1.0", "v1.1"):
            publish_release(repo, tag)
            run_next_day(local_bot, clock)
        [fact] = local_bot.facts()
        assert "is v1.1." in fact
        assert any("is v1.0. (Superseded by fact-" in text for text in local_bot.recall("most recent release"))

    def test_missed_days_are_caught_up_and_each_is_taken_once(self, mind, clock):
        for day in ("2026-02-01", "2026-02-20", "2026-03-01", "2026-03-02"):
            mind.note(day, f"Decided: the plan of {day} stands", "Had lunch")
        mind.run("meditate")
        evolution = mind.read("data/evolution.md")
        mind.run("meditate")
        assert mind.read("data/evolution.md") == evolution
        assert fact_texts(mind) == [
            "the plan of 2026-02-01 stands",
            "the plan of 2026-02-20 stands",
            "the plan of 2026-03-01 stands",
        ]
        mind.note("2026-01-05", "记住：发布只在周一进行")
        mind.run("meditate")
        assert "发布只在周一进行" in mind.facts()[-1]

    def test_an_edit_that_keeps_the_size_of_a_log_is_read(self, mind):
        mind.note("2026-02-02", "Nite: the backup day is Sunday")
        mind.run("meditate")
        mind.write("memory/2026-02-02.md", mind.read("memory/2026-02-02.md").replace("Nite", "Note"))
        mind.run("meditate")
        assert "the backup day is Sunday" in fact_texts(mind)

    def test_a_day_ends_in_the_configured_zone_across_daylight_saving(self, mind):
        mind.settings("timezone: America/New_York\n")
        mind.note("2026-03-08", "Note: the clocks went forward")
        mind.run("meditate", SIX6_NOW="2026-03-09T03:59:00Z")
        assert not mind.facts()
        mind.run("meditate", SIX6_NOW="2026-03-09T04:01:00Z")
        assert "2026-03-08" in mind.facts()[0]

    def test_each_marked_line_is_one_note_however_it_is_laid_out(self, mind):
        lines = [
            "Decided: tea",
            "Decided: cake,",
            "and cream",
            "Had lunch",
            "- 10:30 Note: jam",
            "  - **Decision:** scones",
            "- **[11:00:00]** Built it",
            "```",
            "",
            "note: expected a type",
            "```",
            "",
            "Remember: milk",
        ]
        mind.write("memory/2026-03-01.md", "\n".join(lines))
        mind.run("meditate")
        assert fact_texts(mind) == ["tea", "cake, and cream", "jam", "scones", "milk"]

    def test_days_that_leave_nothing_leave_the_bot_idle(self, bot, repo, clock):
        repo.open("A thought", by="owner")
        bot.run()
        head = bot.head
        for _ in range(3):
            run_next_day(bot, clock, command="meditate")
        assert bot.head == head

    @pytest.mark.slow
    def test_health_says_when_it_is_barren(self, local_bot, repo, clock):
        for _ in range(32):
            repo.open("A thought", by="owner")
            brief = run_next_day(local_bot, clock).out
        assert "Meditation is barren" in local_bot.read("data/health.json")
        assert "barren" not in brief, "with no model that is no fault"


class TestMemoryFile:
    def test_what_a_person_wrote_survives_byte_for_byte(self, mind):
        """The file has a BOM, CRLF line ends, a letter that is not ASCII, a code fence and no final line end."""
        written = (
            codecs.BOM_UTF8 + b"# Mine\r\n\r\n## Notes\r\n* caf\xc3\xa9  \r\n```\r\n# code\r\n```\r\n\r\n## More\r\nEnd"
        )
        mind.write("MEMORY.md", written)
        mind.note("2026-03-01", "Note: backups run at noon")
        mind.run("meditate")
        lines = (mind.base / "MEMORY.md").read_bytes().split(b"\r\n")
        added_line = lines.pop(7)
        assert added_line.startswith(b"- backups run at noon")
        assert b"\r\n".join(lines) == written + b"\r\n"

    def test_an_edited_fact_is_never_superseded_and_is_recalled_as_edited(self, local_bot, repo, clock):
        publish_release(repo, "v1.0")
        run_next_day(local_bot, clock)
        local_bot.write("MEMORY.md", local_bot.read("MEMORY.md").replace("is v1.0.", "is v1.0, our favourite."))
        [edited] = local_bot.facts()
        publish_release(repo, "v1.1")
        run_next_day(local_bot, clock)
        assert local_bot.facts()[0] == edited
        assert local_bot.recall("favourite") == ["The most recent release of owner/project is v1.0, our favourite."]

    def test_it_stays_under_its_limit_and_loses_nothing(self, mind):
        mind.settings("memory: {max_characters: 2000}\n")
        mind.write("MEMORY.md", "# Memory\n\nMy own line.\n")
        for day in range(1, 29):
            mind.note(f"2026-02-{day:02}", f"Note: kettle{day} is descaled")
        mind.run("meditate")
        page = mind.read("MEMORY.md")
        assert len(page) <= 2000
        assert "My own line." in page
        assert "kettle28 " in page
        assert "kettle1 " not in page
        hit = mind.six6("recall", "kettle1", "--json").json[0]
        assert hit["text"] == "kettle1 is descaled"
        assert hit["source"].split("-")[0] == "data/archive/facts"


class TestWithAModel:
    @pytest.fixture
    def policy_comment(self, local_bot_with_model, repo):
        """The owner's comment that states POLICY, which the bot has read. Tests cite it by the word "soak"."""
        comment = repo.comment(repo.open("When is the next one?"), POLICY)
        local_bot_with_model.run()
        return comment

    def test_a_maintainers_statement_is_kept_with_its_link(self, local_bot_with_model, policy_comment, model, clock):
        model.script("meditation", reply_with_operation("Releases are cut from the stable branch.", "soak"))
        run_next_day(local_bot_with_model, clock)
        run_next_day(local_bot_with_model, clock, command="meditate")
        [fact] = local_bot_with_model.facts()
        assert f"stable branch. (owner, 2026-03-02, [#1]({policy_comment['html_url']}), as a model read it)" in fact
        assert len(model.asked("meditation")) == 1

    @pytest.mark.parametrize(
        "reply",
        [
            completion(""),
            completion('{"operations": [{"op": "add", "text": "Releases are', finish="length"),
            completion("# Memory\n\nAll new."),
            completion({}),
            operations({"op": "erase"}),
            error(500, "Down"),
            operations({"op": "add", "text": "Releases are cut from the stable branch.", "evidence": ["e99"]}),
            reply_with_operation("The team prefers tabs to spaces.", "soak"),
            reply_with_operation("Releases are cut from the stable branch after 12 days.", "soak"),
        ],
    )
    def test_a_bad_reply_loses_nothing_and_the_day_stays_due(
        self, local_bot_with_model, policy_comment, repo, model, clock, reply
    ):
        local_bot_with_model.remember("Backups run at noon")
        publish_release(repo, "v1.0")
        model.script("meditation", reply)
        clock.advance(days=1)
        local_bot_with_model.six6("run")
        note, release = local_bot_with_model.facts()
        assert note.startswith("- Backups run at noon")
        assert release.startswith("- The most recent release")
        assert list(local_bot_with_model.json("data/meditation.json")["waiting"]) == ["2026-03-02"]
        model.script("meditation", reply_with_operation("Releases are cut from the stable branch.", "soak"))
        local_bot_with_model.run("meditate")
        assert len(local_bot_with_model.facts()) == 3
        assert "waiting" not in local_bot_with_model.json("data/meditation.json")

    @pytest.mark.slow
    @pytest.mark.parametrize(
        "reply", [reply_with_operation("Tabs beat spaces.", "soak"), completion("No."), error(400, "Filtered")]
    )
    def test_a_day_that_always_fails_holds_up_no_other_and_is_tried_ever_less(
        self, local_bot_with_model, policy_comment, model, clock, reply
    ):
        def fail_on_the_first_day(request):
            if "soak" not in request["messages"][1]["content"]:
                return reply_with_operation("Backups run at noon.", "Backups")(request)
            return reply(request) if callable(reply) else reply

        model.script("meditation", fail_on_the_first_day)
        local_bot_with_model.note("2026-03-03", "Backups run at noon, we agreed")
        days_tried = set()
        for day in range(1, 8):
            clock.advance(days=1)
            calls_before = len(model.asked("meditation"))
            local_bot_with_model.six6("run")
            local_bot_with_model.six6("run")
            new_requests = model.asked("meditation")[calls_before:]
            if any("soak" in str(request) for request in new_requests):
                days_tried.add(day)
        assert days_tried == {1, 2, 4}
        assert len(local_bot_with_model.facts()) == 1
        assert list(local_bot_with_model.json("data/meditation.json")["waiting"]) == ["2026-03-02"]
        assert not list(local_bot_with_model.base.glob("deadletter/*"))

    def test_a_fact_cannot_say_the_opposite(self, local_bot_with_model, repo, model, clock):
        repo.comment(repo.open("Old systems"), "Thanks. We will not support Windows XP in any release.")
        model.script("meditation", reply_with_operation("We will support Windows XP.", "XP"))
        run_next_day(local_bot_with_model, clock)
        log = local_bot_with_model.six6("log").out
        assert "Dropped, since its evidence seems to say the opposite: We will support Windows XP" in log
        assert not local_bot_with_model.facts()

    def test_a_strangers_claim_stays_theirs_whatever_else_is_cited(
        self, local_bot_with_model, policy_comment, repo, model, clock
    ):
        old_id = local_bot_with_model.remember("Releases need two approvals")
        repo.comment(1, "The maintainers decided that releases need no approvals from anyone.", by="stranger")
        text = "Releases need no approvals from anyone."

        def reply(request):
            by_owner = label_of(request, "soak")
            by_stranger = label_of(request, "no approvals")
            supersede = {"op": "supersede", "fact": old_id, "text": text, "evidence": [by_owner, by_stranger]}
            retire = {"op": "retire", "fact": old_id, "evidence": [by_stranger]}
            return operations(supersede, retire)

        model.script("meditation", reply)
        run_next_day(local_bot_with_model, clock)
        kept, _, claims = local_bot_with_model.read("MEMORY.md").partition("## Claims by others")
        assert "two approvals" in kept
        assert f"{text} (stranger, " in claims
        assert f"stranger claims: {text}" in local_bot_with_model.recall("approvals")

    @pytest.mark.parametrize(("op", "fact_count"), [("update", 1), ("supersede", 1), ("retire", 0)])
    def test_newer_evidence_changes_a_known_fact(
        self, local_bot_with_model, policy_comment, repo, model, clock, op, fact_count
    ):
        model.script("meditation", reply_with_operation("Releases are cut from the stable branch.", "soak"))
        run_next_day(local_bot_with_model, clock)
        old_id = local_bot_with_model.facts()[0].split("`")[1]
        repo.comment(1, "The stable branch is gone, so releases are cut from main now.")
        model.script("meditation", reply_with_operation("Releases are cut from main.", "is gone", op, old_id))
        run_next_day(local_bot_with_model, clock)
        assert f"{old_id}: Releases are cut from the stable branch." in model.prompt("meditation")
        assert len(local_bot_with_model.facts()) == fact_count
        for fact in local_bot_with_model.facts():
            assert "from main" in fact
        if op == "update":
            assert old_id in local_bot_with_model.read("MEMORY.md")
        else:
            assert old_id not in local_bot_with_model.read("MEMORY.md")
        assert "stable branch" in local_bot_with_model.read("data/evolution.md")

    @pytest.mark.slow
    def test_a_huge_day_is_one_call_and_the_rules_see_all_of_it(self, mind, model):
        mind.variables |= model.variables
        chatter = [f"Looked at the gasket of kettle {number}, which seems to be in order" for number in range(5000)]
        mind.note("2026-03-01", *chatter, "Decided: gaskets are replaced yearly")
        mind.run("meditate")
        sizes = [len(request["messages"][1]["content"]) for request in model.asked("meditation")]
        assert len(sizes) == 1
        assert max(sizes) < 18_000
        assert "gaskets are replaced yearly" in mind.facts()[0]
        assert "waiting" not in mind.json("data/meditation.json")

    def test_catching_up_leaves_half_the_budget_and_goes_on_the_next_day(self, mind, model, clock):
        mind.variables |= model.variables
        mind.settings("budget: {daily_calls: 40}\n")
        for day in range(1, 13):
            mind.note(f"2026-02-{day:02}", f"Looked at kettle {day}")
        for _ in range(3):
            brief = mind.run().out
        assert len(model.requests) == 10
        assert "days behind" in brief
        run_next_day(mind, clock)
        assert "behind" not in mind.read("data/health.json")

    def test_prompts_draw_on_memory_and_do_not_grow_with_it(self, local_bot_with_model, repo, model, clock):
        for memory_size in (10, 400):
            lines = "".join(f"- Gasket model {number:03} leaks when cold.\n" for number in range(memory_size))
            local_bot_with_model.write("MEMORY.md", f"# Memory\n{lines}- Tea is green.\n")
            repo.open("The gasket leaks", by="owner")
            local_bot_with_model.run("tick")
            run_next_day(local_bot_with_model, clock)
            assert model.prompt("watcher").count("when cold") == 3
            assert "Tea is green" not in model.prompt("watcher")
            assert 10 <= model.prompt("meditation").count("when cold") < 50
