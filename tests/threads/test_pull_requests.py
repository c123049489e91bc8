"""Pull requests are read through GraphQL with their reviews, pushes, checks and conflicts."""

import pytest

from tests.threads.test_catching_up import events

MOST_IDLE_REQUESTS = 14
RELEASED_SCOPES = {"issues": "write", "actions": "write", "pull-requests": "write"}


def owed(bot):
    """Returns the rule that has a finding about each thread, by the thread's number."""
    findings = bot.json("data/findings.json").get("open", [])
    return {int(finding["evidence"][0]["subject"].partition("#")[2]): finding["rule"] for finding in findings}


def run_a_week_later(bot):
    bot.clock.advance(days=7)
    return bot.run()


def unseen(bot):
    """Returns the remedies of the notes on what was not seen, after checking that all is well."""
    health = bot.json("data/health.json")
    assert health["status"] == "ok"
    return " ".join(check["remedy"] for check in health["checks"] if check.get("unseen"))


def assert_idle(bot):
    head = bot.head
    for _ in range(2):
        bot.github.requests.clear()
        bot.run()
        assert len(bot.github.requests) <= MOST_IDLE_REQUESTS
        assert bot.github.writes == []
        assert bot.head == head


@pytest.mark.slow
def test_a_pull_request_goes_back_and_forth_until_it_is_merged(bot, repo):
    number = repo.open_pull("Descale the kettle")
    assert "Descale the kettle" in run_a_week_later(bot).out
    assert owed(bot) == {number: "unreviewed"}

    repo.review(number, "CHANGES_REQUESTED", on_lines=["This leaks."])
    run_a_week_later(bot)
    assert owed(bot) == {}

    repo.push(number)
    run_a_week_later(bot)
    assert owed(bot) == {number: "replied"}

    approval = repo.review(number, "APPROVED")
    run_a_week_later(bot)
    assert owed(bot) == {number: "approved"}

    repo.dismiss(number, approval)
    bot.run()
    assert owed(bot) != {number: "approved"}

    repo.merge(number)
    bot.run()
    assert owed(bot) == {}


OBSTACLES = {
    "draft": lambda repo, number, is_there: repo.set_draft(number, draft=is_there),
    "conflict": lambda repo, number, is_there: setattr(repo.pulls[number], "mergeable", not is_there),
    "check run": lambda repo, number, is_there: repo.check(number, "failure" if is_there else "success"),
    "status": lambda repo, number, is_there: repo.set_status(number, "error" if is_there else "success"),
}


@pytest.mark.parametrize("obstacle", OBSTACLES)
def test_an_obstacle_keeps_it_out_until_it_clears(bot, repo, obstacle):
    number = repo.open_pull("Descale the kettle")
    run_a_week_later(bot)

    OBSTACLES[obstacle](repo, number, True)
    bot.run()
    assert owed(bot) == {}

    OBSTACLES[obstacle](repo, number, False)
    run_a_week_later(bot)
    assert owed(bot) == {number: "unreviewed"}


def test_a_check_that_fails_on_the_base_branch_too_is_not_the_authors(bot, repo):
    number = repo.open_pull("Descale the kettle")
    repo.check_runs["main"] = {"test": "failure"}
    repo.check(number, "failure")
    run_a_week_later(bot)
    assert owed(bot) == {number: "unreviewed"}

    repo.check(number, "failure", name="lint")
    bot.run()
    assert owed(bot) == {}


def test_conflicts_that_github_is_working_out_anew_change_nothing(bot, repo):
    number = repo.open_pull("Descale the kettle")
    repo.pulls[number].mergeable = False
    run_a_week_later(bot)
    repo.pulls[number].mergeable = None
    assert_idle(bot)
    assert owed(bot) == {}


def test_a_commit_made_before_the_review_and_pushed_after_it_answers_it(bot, repo, clock):
    number = repo.open_pull("Descale the kettle")
    committed_at = clock.tick()
    repo.review(number, "CHANGES_REQUESTED", "This leaks.")
    bot.run()
    repo.push(number, committed_at=committed_at)
    run_a_week_later(bot)
    assert owed(bot) == {number: "replied"}


def test_a_request_for_a_maintainers_review_counts_until_it_is_withdrawn(bot, repo):
    repo.open("Plans", by="writer")
    number = repo.open_pull("Descale the kettle", by="owner")
    repo.request_review(number, "writer", by="owner")
    run_a_week_later(bot)
    assert bot.findings("asked")[0]["waits_on"] == ["writer"]

    repo.request_review(number, "writer", by="owner", withdraw=True)
    bot.run()
    assert owed(bot) == {}


def test_a_report_and_its_fix_are_one_line_once_the_text_says_so(bot, repo):
    report = repo.open("The kettle is slow")
    fix = repo.open_pull("Descale the kettle")
    run_a_week_later(bot)
    repo.edit(repo.threads[fix], body=f"Fixes #{report}")
    bot.run()
    assert owed(bot) == {fix: "unreviewed"}


def test_an_issue_that_was_linked_by_hand_is_fixed_too(bot, repo):
    report = repo.open("The kettle is slow")
    fix = repo.open_pull("Descale the kettle")
    repo.pulls[fix].linked_issues = [report]
    run_a_week_later(bot)
    assert owed(bot) == {fix: "unreviewed"}


def test_a_label_that_a_bot_sets_and_takes_off_is_followed(bot, repo):
    number = repo.open_pull("Descale the kettle")
    repo.label(number, "needs rebase", by="labeller[bot]")
    run_a_week_later(bot)
    assert owed(bot) == {}
    repo.unlabel(number, "needs rebase", by="labeller[bot]")
    bot.run()
    assert owed(bot) == {number: "unreviewed"}


def test_a_review_and_a_merge_between_two_runs_are_both_read(local_bot, repo):
    number = repo.open_pull("Descale the kettle")
    repo.review(number, "APPROVED")
    repo.merge(number, by="writer")
    local_bot.run()
    assert [(close["state"], close["actor"]) for close in events(local_bot, "closed")] == [("merged", "writer")]
    assert [review["state"] for review in events(local_bot, "review")] == ["approved"]


def test_a_deleted_pull_request_leaves(bot, repo):
    number = repo.open_pull("Buy cheap kettles")
    run_a_week_later(bot)
    repo.delete(number)
    bot.run()
    assert owed(bot) == {}
    assert_idle(bot)


@pytest.mark.slow
def test_a_released_workflow_finds_the_rest_and_says_what_to_add(bot, github, repo):
    scopes = github.scopes
    github.scopes = RELEASED_SCOPES
    failing = repo.open_pull("Descale the kettle")
    repo.check(failing, "failure")
    repo.pulls[repo.open_pull("Polish the kettle")].mergeable = False
    repo.discuss("How do I descale?")
    run_a_week_later(bot)
    assert owed(bot) == {failing: "unreviewed"}
    assert "`checks: read`" in unseen(bot)
    assert "`statuses: read`" in unseen(bot)
    assert "`discussions: read`" in unseen(bot)
    assert_idle(bot)

    github.scopes = scopes
    for _ in range(2):
        bot.run()
    assert failing not in owed(bot)
    assert "`checks: read`" not in unseen(bot)


def test_a_token_that_may_not_read_pull_requests_says_nothing_of_them(bot, github, repo):
    del github.scopes["pull-requests"]
    repo.open_pull("Descale the kettle")
    run_a_week_later(bot)
    assert owed(bot) == {}
    assert "`pull-requests: read`" in unseen(bot)
    assert_idle(bot)


@pytest.mark.parametrize("scopes", [{}, {"checks": None, "statuses": None, "discussions": None}])
def test_an_idle_run_in_a_busy_private_project_spends_nothing(bot, github, repo, scopes):
    github.scopes = {name: access for name, access in github.scopes.items() if name not in scopes}
    repo.private = True
    for index in range(8):
        repo.check(repo.open_pull(f"Change {index}"), "in_progress" if index % 2 else "failure")
        repo.discuss(f"Question {index}")
        repo.open(f"Report {index}")
    bot.clock.advance(days=7)
    bot.asked()
    bot.run()
    assert_idle(bot)


def test_its_own_reply_on_a_pull_request_does_not_wake_it(bot, repo):
    number = repo.open_pull("Descale the kettle")
    repo.review(number, "COMMENTED", on_lines=["Why?"])
    repo.order("help", number)
    bot.run()
    assert repo.bot_comments(number)
    assert_idle(bot)


def test_bots_comments_on_many_pull_requests_do_not_make_every_run_dear(bot, repo):
    numbers = [repo.open_pull(f"Change {index}") for index in range(6)]
    bot.run()
    for number in numbers:
        repo.comment(number, "Coverage is unchanged.", by="coverage[bot]")
    bot.run()
    assert_idle(bot)


def test_a_fork_follows_a_watched_project_and_writes_nothing_there(bot, github, clock):
    watched = github.repo("upstream/tool")
    watched.associations = {}
    watched.merge(watched.open_pull("An old change", by="lead"), by="lead")
    clock.advance(days=200)
    waiting = watched.open_pull("Descale the kettle")
    approved = watched.open_pull("Polish the kettle")
    watched.review(approved, "APPROVED", by="lead")
    watched.open_pull("The lead's own change", by="lead")
    watched.comment(watched.open("The kettle is slow"), "That is by design.", by="lead")
    bot.settings("watch: upstream/tool\n")
    run_a_week_later(bot)
    assert owed(bot) == {waiting: "unreviewed", approved: "approved"}
    assert not [request for request in github.requests if "upstream" in request and not request.startswith("GET")]
