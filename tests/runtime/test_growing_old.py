"""A run's cost does not grow with the mind's age, and nothing is lost or repeated for it."""

from itertools import count

import pytest

from tests.fakes.deployment import BRANCH, git, six6


def run_in(bot, checkout, *arguments):
    """Runs a live command in a checkout that is kept between runs, and returns its output."""
    result = six6(checkout, bot.variables | {"SIX6_NOW": bot.clock.tick()}, *arguments, "--live")
    assert result.code == 0, result.err
    return result.out


@pytest.fixture
def old_bot(bot):
    """A live bot with sixty old daily logs, which meditation has already read."""
    clone = bot.clone("--depth=1", f"--branch={BRANCH}")
    for month in ("2025-01", "2025-03"):
        for day in range(1, 31):
            (clone / f"memory/{month}-{day:02}.md").write_text(f"- **[10:00:00]** tick: Thought {month}-{day}\n")
    (clone / "memory/2025-01-02.md").write_text("- **[10:00:00]** The kettle is called Bertha\n")
    git(clone, "add", "--all")
    git(clone, "commit", "--quiet", "--message", "Old logs")
    git(clone, "push", "--quiet")
    bot.run("meditate")
    return bot


@pytest.mark.real_git
class TestFetching:
    def test_a_run_fetches_one_commit_without_its_old_files_and_pushes_them_all_on(self, old_bot, repo):
        checkout = old_bot.clone()
        before = git(old_bot.origin, "ls-tree", "--name-only", f"{BRANCH}:memory")
        run_in(old_bot, checkout, "run")
        objects = git(checkout / ".six6/live", "rev-list", "--objects", "--missing=print", "HEAD")
        assert objects.count("?") == 47, "git marks each object that was not fetched with a question mark"
        assert git(checkout / ".six6/live", "rev-list", "--count", "HEAD") == "1"
        repo.ci("failure", "failure")
        assert "CI keeps failing" in run_in(old_bot, checkout, "run")
        assert git(old_bot.origin, "ls-tree", "--name-only", f"{BRANCH}:memory") == before
        assert "Bertha" in run_in(old_bot, checkout, "recall", "kettle")

    def test_an_idle_run_fetches_no_old_thread_while_a_question_is_open(self, bot, repo):
        repo.close(repo.open("An old wish"))
        repo.numbers = count(100)
        repo.open("Segfault on start")
        bot.run()
        bot.clock.advance(days=2)
        bot.run()
        assert bot.decision()["status"] == "open"
        bot.run()
        checkout = bot.clone()
        run_in(bot, checkout, "run")
        assert not list(checkout.glob(".six6/live/data/threads/**/000000.jsonl"))
        assert "000000.jsonl" in git(bot.origin, "ls-tree", "-r", BRANCH)

    def test_a_run_fetches_an_old_file_when_it_needs_one(self, old_bot, repo):
        number = repo.order("ask What is the kettle called?")
        old_bot.run()
        assert "Bertha" in repo.bot_comments(number)[0]

    def test_a_server_that_sends_only_whole_trees_works_too(self, old_bot, repo, monkeypatch):
        monkeypatch.setattr("six6_bot.store.branch.backends._LOCAL_SERVER", "git upload-pack")
        self.test_a_run_fetches_an_old_file_when_it_needs_one(old_bot, repo)

    def test_a_working_copy_that_is_kept_follows_edits_and_drops_what_was_not_pushed(self, old_bot):
        checkout = old_bot.clone()
        run_in(old_bot, checkout, "status")
        old_bot.edit_state("memory/2025-01-02.md", lambda text: text.replace("Bertha", "Agnes"))
        for name in ("MEMORY.md", "memory/2025-01-03.md", "memory/2024-01-01.md"):
            (checkout / ".six6/live" / name).write_text("A stray kettle")
        run_in(old_bot, checkout, "run")
        recalled = run_in(old_bot, checkout, "recall", "kettle")
        assert "Agnes" in recalled
        assert "Bertha" not in recalled
        assert "stray" not in recalled


@pytest.mark.slow
def test_what_is_settled_rolls_out_of_a_large_file_and_a_no_stays(bot, repo, clock, monkeypatch):
    monkeypatch.setattr("six6_bot.runtime.ageing.LARGE_FILE", 100)
    for answer in ("no", "2"):
        repo.comment(bot.asked(), answer)
        bot.run()
        repo.ci("success")
    repo.order("idea A printed poster")
    for days in (0, 100, 100):
        clock.advance(days=days)
        repo.open("A wish", by="owner")
        bot.run()
    assert [decision["status"] for decision in bot.lines("data/decisions.jsonl")] == ["rejected"]
    assert bot.seeds() == []
    assert any("Track it" in text for text in bot.recall("keeps failing"))
    assert any("(composted)" in text for text in bot.recall("poster"))
    assert "Track it" in bot.six6("why", 2).out


class TestOldSignals:
    @pytest.fixture(autouse=True)
    def read_few_signals(self, monkeypatch):
        monkeypatch.setattr("six6_bot.store.journal._MOST_SIGNALS_READ", 1)

    def run_much_later(self, bot, days=100):
        """Moves the clock on, runs with a new issue so that the run is not idle, and returns the brief."""
        bot.clock.advance(days=days)
        bot.repo.open("A newer wish", by="owner")
        return bot.run().out

    def test_old_talk_is_left_to_recall_and_is_no_news_when_it_comes_back(self, bot, repo, github, clock):
        crash = repo.open("Crash in the lid")
        repo.label(crash, "bug")
        chat = repo.open("A chat", by="owner")
        command = repo.comment(chat, "/six6 remember The lid is blue")
        bot.run()
        self.run_much_later(bot)

        github.requests.clear()
        repo.comment(crash, "Still so.", "other")
        repo.edit(command, body="/six6 remember The lid is red")
        clock.advance(days=3)
        assert "nothing needs you" in bot.run().out
        assert github.writes == []
        assert len(repo.bot_comments(chat)) == 1
        assert "red" not in bot.read("MEMORY.md")
        assert [text for text in bot.recall("crash") if text.startswith("Crash")] == ["Crash in the lid. (#1, open)"]

    @pytest.mark.slow
    def test_a_fault_that_still_stands_is_still_seen_and_not_asked_again(self, bot, repo):
        repo.comment(bot.asked(), "no")
        bot.run()
        brief = self.run_much_later(bot)
        assert "horizon" in bot.json("data/cursors.json")
        assert "has failed 2 times" in brief
        repo.ci("failure")
        assert "has failed 3 times" in bot.run().out
        assert len(repo.bot_issues()) == 1
        repo.ci("success")
        bot.run()
        assert "is green again" in bot.log()

    def test_a_snoozed_question_keeps_its_report(self, bot, repo, clock):
        crash = repo.open("Crash in the lid")
        clock.advance(days=3)
        bot.run()
        repo.order("snooze 200d", repo.bot_issues()[0]["number"])
        bot.run()
        self.run_much_later(bot)
        assert "horizon" in bot.json("data/cursors.json")
        assert bot.decision()["status"] == "open"
        repo.comment(crash, "I have it.")
        bot.run()
        assert bot.decision()["status"] == "withdrawn"


def test_a_pull_request_outlives_the_old_signals_and_is_owed_once_its_author_answers(
    local_bot, repo, clock, monkeypatch
):
    monkeypatch.setattr("six6_bot.store.journal._MOST_SIGNALS_READ", 1)
    number = repo.open("Add a spout", by="potter", pull_request={})
    repo.comment(number, "Could you add a test?")
    for _ in range(3):
        local_bot.run()
        clock.advance(days=100)
        repo.open("A wish", by="owner")
    repo.comment(number, "Added one.", by="potter")
    clock.advance(days=7)
    assert '"Add a spout". Its author answered' in local_bot.run().out
