"""What the brief says of the pull requests and the replies that wait, and what it only quotes."""

import json
from datetime import UTC, datetime

import pytest

from tests.fakes.deployment import github_variables
from tests.threads.stories import backup_file, time_of_step


@pytest.fixture
def lines(local_bot, clock):
    """Returns a function that lets some days pass, and gives the brief's lines on what waits."""

    def read(days=7):
        clock.advance(days=days)
        local_bot.run()
        return [line for line in local_bot.read("README.md").splitlines() if line.startswith("- ") and "[#" in line]

    return read


@pytest.mark.parametrize("words", ["", "LGTM, thanks!", "/lgtm", "Tested ACK 4f2a9c1"])
def test_a_bare_approval_advises_a_merge(repo, lines, words):
    repo.review(repo.open_pull("Descale"), "APPROVED", words)
    [line] = lines()
    assert "Merge it" in line


def test_an_approval_that_is_struck_out_is_none(repo, lines):
    repo.comment(repo.open_pull("Descale"), "~~LGTM~~")
    assert "approved" not in "".join(lines())


@pytest.mark.parametrize(
    ("approval", "later", "quoted"),
    [
        ("/lgtm", ["/lgtm cancel"], "/lgtm cancel"),
        ("LGTM. We merge this after the release in May", [], "We merge this after the release in May"),
        ("LGTM", ["Do not merge it yet.", "The tests are tidy."], "Do not merge it yet."),
        ("LGTM for the May release", [], "LGTM for the May release"),
        ("ACK 4f2a9c1", ["Withdrawing my ACK"], "Withdrawing my ACK"),
        ("Approved for merging in June", ["Thanks a lot for the fix, great"], "Approved for merging in June"),
        ("LGTM. " + "The tests are tidy. " * 9 + "But it waits for May.", [], "But it waits for May."),
    ],
)
def test_further_words_with_or_after_an_approval_are_quoted_in_place_of_the_advice(
    repo, lines, approval, later, quoted
):
    number = repo.open_pull("Descale")
    for words in [approval, *later]:
        repo.comment(number, words)
    [line] = lines()
    assert f'"{quoted}"' in line
    assert "Merge it" not in line


def test_remarks_beside_approvals_and_a_dismissed_request_block_nothing(repo, lines):
    number = repo.open_pull("Descale")
    repo.dismiss(number, repo.review(number, "CHANGES_REQUESTED", "No.", by="hidden", on_lines=["This leaks."]))
    for approver in ("owner", "writer"):
        repo.review(number, "APPROVED", by=approver, on_lines=["Why this name?"] * 3)
    [line] = lines()
    assert "owner and writer approved it" in line


@pytest.mark.parametrize("is_reviewed", [True, False])
def test_a_maintainers_own_is_in_the_queue_where_those_are_reviewed(repo, lines, is_reviewed):
    for title in ("Oil", "Polish", "Rinse"):
        number = repo.open_pull(title, by="writer")
        if is_reviewed:
            repo.review(number, "APPROVED")
        repo.merge(number, by="writer")
    repo.open_pull("Descale", by="owner")
    assert ["no other maintainer has reviewed it" in line for line in lines()] == [True] * is_reviewed


def test_a_programs_pull_request_is_in_the_queue_once_it_asks_for_a_review(repo, lines):
    number = repo.open_pull("Descale", by="coder[bot]", draft=True)
    assert lines() == []
    repo.request_review(number, "owner", by="coder[bot]")
    [line] = lines()
    assert "Review it" in line
    repo.review(number, "CHANGES_REQUESTED", "This leaks.")
    assert lines() == []


def test_a_maintainers_push_is_not_the_authors_move_and_a_bots_label_ends_with_theirs(repo, lines):
    number = repo.open_pull("Descale")
    repo.review(number, "COMMENTED", "This leaks.")
    repo.label(number, "S-waiting-on-author", by="labeller[bot]")
    assert lines() == []
    repo.push(number, by="owner")
    assert lines() == []
    repo.push(number)
    [line] = lines()
    assert "Its author pushed" in line


def test_rivals_are_one_line_and_a_merge_supersedes_the_rest(local_bot, repo, lines):
    report = repo.open("The kettle is slow")
    first, second = (repo.open_pull("Descale", f"Fixes #{report}", by=cook) for cook in ("ann", "bob"))
    [line] = lines()
    assert f"as does [#{second}]" in line
    assert "It is named in another line" in local_bot.six6("why", second).out

    repo.merge(first)
    repo.close(report)
    repo.pulls[second].mergeable = False
    [line] = lines(days=1)
    assert f"It is superseded: [#{first}]" in line

    repo.comment(second, "We still want its test. Could you rebase?")
    assert lines() == []


def test_a_coding_agents_attempts_are_rivals_and_one_merge_supersedes_each_of_the_rest(repo, lines):
    report = repo.open("The kettle is slow")
    attempts = [repo.open_pull(title, f"Fixes #{report}", by="coder[bot]") for title in ("Descale", "Boil", "Stir")]
    for number in attempts:
        repo.request_review(number, "owner", by="coder[bot]")
    [line] = lines()
    assert "Compare them" in line
    repo.merge(attempts[0])
    repo.close(report)
    assert ["It is superseded" in line for line in lines(days=1)] == [True, True]


def test_a_muted_rival_hides_no_other(local_bot, repo, lines):
    report = repo.open("The kettle is slow")
    first = repo.open_pull("Descale", f"Fixes #{report}", by="ann")
    repo.open_pull("Boil harder", f"Fixes #{report}", by="bob")
    lines()
    local_bot.six6("mute", f"#{first}")
    assert any("Boil harder" in line for line in lines(days=1))


def test_several_from_a_newcomer_within_days_are_one_line_with_their_record(repo, lines):
    repo.close(repo.open_pull("Paint it"))
    for title in ("Descale", "Oil the lid", "Add Welsh", "Rinse twice"):
        repo.open_pull(title)
    [line] = lines()
    assert line.count("[#") == 4
    assert "0 pull requests merged here, and 1 closed unmerged" in line


@pytest.mark.parametrize(("title", "count"), [("Update the {} translation", 1), ("{}", 3)])
def test_a_known_accounts_pull_requests_are_one_line_only_if_they_have_one_form(repo, clock, lines, title, count):
    repo.merge(repo.open_pull("Paint it"))
    for language in ("Welsh", "Dutch", "Thai"):
        repo.open_pull(title.format(language))
        clock.advance(days=10)
    assert len(lines()) == count


def test_a_reply_that_may_be_no_answer_is_only_quoted(repo, lines):
    number = repo.open("The kettle is slow")
    repo.comment(number, "Would you like to work on it?")
    repo.comment(number, "Yes, I can take this on", by="user")
    [line] = lines()
    assert 'the reporter wrote on 2 March: "Yes, I can take this on"' in line
    assert "answer" not in line


def test_a_reply_in_a_longer_talk_stays_in_the_fold(local_bot, repo, lines):
    number = repo.open("Tags for recipes")
    for words in ("Who would use them?", "Cooks.", "Would they?", "I think so."):
        repo.comment(number, words, by="owner" if words.endswith("?") else "user")
    assert len(lines()) == 1
    [line] = local_bot.six6("status", "--json").json["sections"]["Your turn"]
    assert line["place"] == "fold"


@pytest.mark.parametrize("words", ["I still get a lot of use out of this", "The file: https://example.invalid/files/1"])
def test_words_under_a_closed_issue_are_quoted_with_no_claim(repo, lines, words):
    number = repo.open("The kettle is slow")
    repo.close(number, "not_planned")
    repo.comment(number, words, by="user")
    [line] = lines()
    assert f'It is closed. Its author wrote on 2 March: "{words[:8]}' in line
    assert "still happens" not in line


@pytest.fixture
def front(local_bot, lines):
    """Returns a function like `lines`, which leaves out the fold."""

    def read(days=7):
        found = lines(days)
        return [line for line in found if line in local_bot.read("README.md").partition("<details>")[0]]

    return read


def test_a_request_that_was_taken_back_is_not_quoted(repo, lines):
    number = repo.open("The kettle is slow")
    repo.comment(number, "Noted.")
    repo.comment(number, "@owner please take a look.", by="user")
    repo.comment(number, "Oh, wrong thread, sorry.", by="user")
    [line] = lines()
    assert '"Oh, wrong thread, sorry."' in line
    assert "take a look" not in line


def test_talk_after_a_close_stays_in_the_fold(repo, lines, front):
    number = repo.open("The kettle is slow")
    repo.comment(number, "Which descaler do you use?")
    repo.close(number, "not_planned")
    repo.comment(number, "That is hardly the point of my report.", by="user")
    assert len(lines()) == 1
    assert front(days=1) == []


def test_no_review_is_advised_where_the_author_may_call_it_unready(repo, front):
    repo.comment(repo.open_pull("Descale"), "The pump has to be mended first.", by="user")
    [line] = front()
    assert '"The pump has to be mended first."' in line
    assert "Review it" not in line


def test_an_ack_of_one_part_is_no_approval(repo, lines):
    repo.comment(repo.open_pull("Descale"), "ACK to the comment, but the log line is redundant.")
    assert lines() == []


def test_assent_with_a_reservation_is_not_called_an_approval(repo, lines):
    repo.comment(repo.open_pull("Descale"), "It looks good to me, but two small things first.")
    [line] = lines()
    assert "owner reviewed it" in line
    assert "Merge it" not in line


class TestABusyProjectWhereLongWaitsAreNormal:
    @pytest.fixture(autouse=True)
    def queue(self, repo, clock, front):
        """The reader has seen the twelve pull requests that have waited for a month."""
        merged = [repo.open_pull(f"Polish part {part}", by="writer") for part in range(10)]
        for cook in range(12):
            repo.open_pull(f"Add recipe {cook}", by=f"cook{cook}")
        clock.advance(days=12)
        for number in merged:
            repo.merge(number)
        assert len(front(days=20)) == 12
        assert front(days=4) == []

    def test_a_pull_request_comes_to_the_front_after_a_month(self, repo, front):
        repo.open_pull("Descale")
        assert front() == []
        [line] = front(days=24)
        assert "Descale" in line

    def test_its_authors_question_brings_it_there_sooner(self, repo, front):
        repo.comment(repo.open_pull("Descale"), "Is vinegar the right choice?", by="user")
        assert len(front()) == 1

    @pytest.mark.parametrize(
        ("approvers", "words", "count"),
        [
            (["owner"], "ACK https://github.com/owner/project/commit/4f2a9c1", 1),
            (["owner"], "ACK. The names could be shorter.", 0),
            (["owner", "writer"], "ACK. The names could be shorter.", 1),
        ],
    )
    def test_so_does_a_plain_approval_or_a_second_one(self, repo, front, approvers, words, count):
        number = repo.open_pull("Descale")
        for approver in approvers:
            repo.comment(number, words, by=approver)
        assert len(front()) == count


def test_a_quotation_shows_a_link_as_its_words(repo, lines):
    number = repo.open_pull("Descale")
    repo.comment(number, "This leaks.")
    repo.comment(number, "___\n*[pump.c, line 5](https://example.invalid/r/1#a)* It is **freed** there.", by="user")
    [line] = lines()
    assert '"pump.c, line 5 It is freed there."' in line


def test_an_ordinary_report_has_three_mornings_and_a_wish_needs_others_to_join_it(repo, front):
    repo.open("The kettle is slow")
    wish = repo.open("Feature request: a whistle")
    [line] = front()
    assert "The kettle is slow" in line
    assert [len(front(days=1)) for _ in range(3)] == [1, 1, 0]
    for cook in ("ann", "bob"):
        repo.comment(wish, "Me too.", by=cook)
    [line] = front(days=1)
    assert "a whistle" in line


def test_a_rebase_is_no_news(repo, front):
    number = repo.open_pull("Descale")
    assert len(front()) == 1
    repo.label(number, "needs rebase", by="labeller[bot]")
    assert front(days=3) == []
    repo.push(number)
    repo.comment(number, "Rebased.", by="user")
    [line] = front(days=1)
    assert "New" not in line


@pytest.mark.parametrize(
    ("title", "body", "days", "note"),
    [
        ("Crash on start", "", 7, "(a crash, "),
        ("Crash on start", "", 100, "(72 working days"),
        ("Name the chat in the README", "My client had a segfault.", 7, '("segfault" in the report, '),
    ],
)
def test_a_report_that_maintainers_have_seen_is_named_severe_only_on_firm_grounds(repo, lines, title, body, days, note):
    number = repo.open(title, body)
    repo.comment(number, "Which version?")
    repo.comment(number, "The second.", by="user")
    [line] = lines(days)
    assert note in line


def test_a_report_of_saturday_has_its_line_after_three_working_days(repo, clock, lines):
    clock.advance(days=5)
    repo.open("The kettle is slow")
    assert lines(days=4) == []
    [line] = lines(days=1)
    assert "3 working days" in line


class TestUnreleasedFixes:
    @staticmethod
    def release(repo, at, **more):
        number = len(repo.releases) + 1
        repo.releases.append({"id": number, "tag_name": f"v{number}", "published_at": at, "html_url": repo.web} | more)

    @staticmethod
    def fix(repo, title):
        report = repo.open(title)
        repo.comment(report, "Same here.", by="bob")
        repo.comment(report, "I can reproduce it.")
        repo.merge(repo.open_pull("Mend it", f"Fixes #{report}"))
        repo.close(report)

    @pytest.fixture
    def monthly(self, local_bot, repo):
        """The last release was long before anything that the bot reads as history."""
        for month in (6, 7, 8):
            self.release(repo, datetime(2025, month, 1, tzinfo=UTC).isoformat())

    @pytest.mark.usefixtures("monthly")
    def test_a_line_comes_after_the_usual_time_and_goes_with_the_next_release(self, repo, clock, lines):
        self.fix(repo, "Crash on start")
        self.fix(repo, "The lid squeaks")
        assert lines(days=25) == []
        [line] = lines()
        assert '"Crash on start" was merged in' in line
        assert "usually one every 30 days. 2 people wait." in line
        assert "[#3]" not in line
        self.release(repo, clock.tick())
        assert lines(days=1) == []

    @pytest.mark.parametrize("nightlies", [0, 9, 120])
    def test_prereleases_hide_no_release_from_any_run(self, mind, github, repo, clock, nightlies):
        def brief_after_nightlies(days):
            for _ in range(nightlies):
                self.release(repo, clock.tick(), prerelease=True)
            clock.advance(days=days)
            mind.run(**github_variables(github, repo))
            return mind.read("README.md")

        for month in (6, 7, 8):
            self.release(repo, datetime(2025, month, 1, tzinfo=UTC).isoformat())
        self.fix(repo, "Crash on start")
        assert "usually one every 30 days" in brief_after_nightlies(days=32)
        self.release(repo, clock.tick())
        assert "is unreleased" not in brief_after_nightlies(days=1)

    def test_prereleases_alone_cost_an_idle_run_one_request(self, bot, github, repo, clock):
        for _ in range(120):
            self.release(repo, clock.tick(), prerelease=True)
        clock.advance(hours=1)
        repo.open("The lid rattles")
        bot.run()
        head = bot.head
        clock.advance(hours=1)
        github.requests.clear()
        bot.run()
        assert sum("/releases" in request for request in github.requests) == 1
        assert bot.head == head

    def test_it_is_silent_where_there_are_no_releases(self, repo, lines):
        self.fix(repo, "Crash on start")
        assert lines(days=100) == []

    @pytest.mark.parametrize("day", ["2026-03-11", "2026-07-11"])
    def test_a_replay_reads_a_backups_releases_whatever_its_first_day(self, mind, tmp_path, day):
        closed_at = time_of_step(1).isoformat()
        closed = {"state": "closed", "closed_at": closed_at}
        merged = closed | {"merged_at": closed_at}
        files = {
            "issues/1": backup_file("issue", ["lead closes"], form="lists", title="Crash on start") | closed,
            "pulls/2": backup_file("pull", [], form="lists", number=2, body="Fixes #1") | merged,
            "releases/v1": {"id": 1, "tag_name": "v1", "published_at": "2025-06-01T00:00:00Z"},
            "releases/v2": {"id": 2, "tag_name": "v2", "published_at": "2025-06-08T00:00:00Z"},
        }
        for name, content in files.items():
            path = tmp_path / "backup" / f"{name}.json"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(content))
        replay = mind.six6("replay", tmp_path / "backup", "--from", day, "--to", day, "--step", "1d")
        assert "The last release was v2" in replay.out


def test_a_reviewers_question_is_not_passed_off_as_the_last_word(repo, lines):
    number = repo.open_pull("Descale")
    repo.review(number, "APPROVED")
    repo.comment(number, "Do you plan to finish this?")
    repo.comment(number, "It is finished, as far as I can tell.", by="user")
    [line] = lines()
    assert "Its author had the last word" in line


@pytest.mark.parametrize("is_answered", [True, False])
def test_an_authors_question_is_quoted_until_a_maintainer_answers_it(repo, lines, is_answered):
    number = repo.open_pull("Descale")
    repo.review(number, "CHANGES_REQUESTED", "This leaks.")
    repo.comment(number, "Fixed the leak.", by="user")
    repo.comment(number, "Is the failing test flaky?", by="user")
    if is_answered:
        repo.comment(number, "Yes")
    assert any("flaky" in line for line in lines()) is not is_answered
