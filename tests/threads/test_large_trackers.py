"""No file grows with the number of open threads, and the recent ones are read first."""

import pytest


@pytest.fixture
def low_limits(monkeypatch):
    monkeypatch.setattr("six6_bot.rules.rule_input.REPORTS_WEIGHED", 5)
    monkeypatch.setattr("six6_bot.threads.reader._LATEST_MARKS_KEPT", 5)
    monkeypatch.setattr("six6_bot.threads.reader._MOST_UNSETTLED_MARKS_KEPT", 5)
    monkeypatch.setattr("six6_bot.store.journal._SHARD_BYTES", 2000)


def largest_files(bot):
    """Returns the size of the largest file of the threads, of the journal, and of each other file by its name."""
    sizes = {}
    for name, content in bot.remote.head.files.items():
        series = "/".join(name.split("/")[:2])
        sizes[series] = max(len(content), sizes.get(series, 0))
    return sizes


@pytest.mark.slow
def test_no_file_grows_with_the_number_of_open_threads(low_limits, bot, repo):
    bot.settings("attention: {issues_per_week: 0}\n")

    def open_threads(count):
        for index in range(count):
            repo.open(f"Wish {len(repo.issues):03}", by=f"user-{len(repo.issues)}")
            if index % 4 == 0:
                repo.open_pull(f"Change {len(repo.issues):03}", by=f"user-{len(repo.issues)}")
        for days in (95, 1, 15):  # A line that has left the front is remembered for two weeks.
            bot.clock.advance(days=days)
            bot.run()
        return largest_files(bot)

    with_few = open_threads(24)
    with_many = open_threads(120)

    grown = {name for name, size in with_few.items() if with_many[name] > 2 * size + 500}
    assert grown == set()
    assert bot.json("data/health.json")["status"] == "ok"


@pytest.mark.slow
def test_a_first_run_reads_the_recent_threads_then_the_open_ones_and_then_the_rest(new_bot, github, repo, clock):
    still_open = repo.open("An old wish")
    closed = repo.open("An old question")
    repo.close(closed)
    clock.advance(days=400)
    recent = repo.open("A new question")
    repo.close(recent)
    clock.advance(days=30)
    new_bot.run()
    assert github.graphql.threads_read() == [recent, still_open, closed]


def test_an_old_closed_issue_of_a_large_tracker_keeps_its_beginning_until_it_stirs(new_bot, repo, clock, monkeypatch):
    monkeypatch.setattr("six6_bot.threads.slimming.ISSUES_KEPT_WHOLE", 2)
    old = repo.open("The spout drips on the table", "It drips. " * 40 + "The gasket is torn.")
    repo.comment(old, "Tighten the collar.")
    repo.close(old)
    still_open = repo.open("The lid rattles", "It rattles. " * 40 + "The hinge is loose.")
    clock.advance(days=500)
    repo.open("A wish")
    repo.open("Another wish")

    def stored():
        files = new_bot.remote.head.files
        return b"".join(content for name, content in files.items() if name.startswith("data/threads/")).decode()

    new_bot.run()

    assert "gasket" not in stored()
    assert "collar" not in stored()
    assert "hinge" in stored()
    assert f"#{old}" in new_bot.six6("recall", "spout").out
    assert f"#{still_open}" in new_bot.six6("recall", "hinge").out

    clock.advance(hours=1)
    repo.comment(old, "Mine does that as well.", by="other")
    new_bot.run()

    assert "gasket" in stored()
    assert "collar" in stored()
