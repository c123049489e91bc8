"""Whom each line is for, and the events that "Why?" cites for that."""

import pytest

from tests.views.dashboard.reading import page_of


@pytest.fixture
def project(local_bot, repo):
    """A bot that knows `owner` and `writer` as maintainers."""
    earlier = repo.open("An old wish")
    repo.comment(earlier, "Done.", by="writer")
    repo.close(earlier)
    return local_bot


def lines_for(page, login):
    return " ".join(page.texts(f"//li[contains(concat(' ', @data-people, ' '), ' {login} ')]"))


def test_a_question_by_name_is_theirs_whether_or_not_its_thread_has_a_line(project, repo, clock):
    repo.comment(repo.open("Add a whistle"), "@writer, can you look?", by="user")
    repo.comment(repo.open_pull("Add a lid"), "@Writer, can you look?", by="user")
    repo.comment(repo.open_pull("Try a spout", draft=True), "@writer, is this the right way?", by="user")
    answered = repo.open("Add a handle")
    repo.comment(answered, "@writer, can you look?", by="user")
    repo.comment(answered, "It is planned.", by="writer")
    clock.advance(days=14)
    project.run()
    page = page_of(project)
    theirs = lines_for(page, "writer")
    assert [title in theirs for title in ("whistle", "lid", "spout", "handle")] == [True, True, True, False]
    assert "is this the right way?" in page.text("asked")
    assert "user, 2 Mar 2026 @writer, can you look?" in page.text("owed")


def test_a_line_that_names_a_maintainer_is_theirs_although_it_waits_on_another(project, repo, clock):
    number = repo.open_pull("Add a lid")
    repo.review(number, "CHANGES_REQUESTED", "Make it round.")
    repo.push(number)
    repo.review(number, "APPROVED", by="owner")
    own = repo.open_pull("Add a spout", by="owner")
    repo.review(own, "APPROVED", by="writer")
    clock.advance(days=5)
    project.run()
    theirs = lines_for(page_of(project), "writer")
    assert '"Add a spout". writer approved it' in theirs
    assert "Add a lid" not in theirs


def test_a_line_that_quotes_a_mention_is_theirs_although_they_never_took_part(project, repo, clock):
    repo.comment(repo.open_pull("Add a lid"), "@Writer Sorry, not sure who I should ping. It needs a run.", by="user")
    clock.advance(days=7)
    project.run()
    assert "@Writer Sorry" in lines_for(page_of(project), "writer")


def test_a_request_outlasts_an_answer_to_the_bots_question_and_not_a_mute(project, repo, clock):
    number = repo.open("Crash on save", "Segmentation fault")
    repo.comment(number, "@writer, can you look?", by="user")
    clock.advance(days=3)
    project.run()
    project.six6("comment", 1, "/six6 reject")
    assert "@writer, can you look?" in page_of(project).text("asked")
    project.six6("mute", f"#{number}")
    assert page_of(project).text("asked") == ""


def test_what_another_has_assigned_to_them_is_theirs_and_what_they_took_is_not(project, repo):
    repo.assign(repo.open("Add a lid"), ["writer"], by="owner")
    repo.assign(repo.open("Add a spout"), ["writer"], by="writer")
    project.run()
    [request] = page_of(project).rows("asked")
    assert request == "#2 Add a lid For writer. owner, 2 Mar 2026: assigned it to writer"


def test_why_cites_the_step_that_began_the_wait_and_each_request(project, repo, clock):
    number = repo.open_pull("Add a lid", draft=True)
    clock.advance(days=1)
    repo.set_draft(number, draft=False)
    clock.advance(days=1)
    repo.request_review(number, "writer")
    repo.assign(number, ["owner"], by="writer")
    clock.advance(days=14)
    project.run()
    [line] = page_of(project).rows("owed")
    assert "user, 3 Mar 2026 marked it ready for review" in line
    assert "user, 4 Mar 2026 asked writer for a review" in line
    assert "writer, 4 Mar 2026 assigned it to owner" in line
    assert "draft" not in line
    assert "asked writer for a review" in project.six6("why", number).out


def test_why_cites_a_reviewers_last_word_on_the_fix_and_not_on_its_report(project, repo, clock):
    report = repo.open("Add a lid")
    repo.comment(report, "A fine wish.", by="writer")
    number = repo.open_pull("Fit a lid", f"Fixes #{report}")
    repo.review(number, "CHANGES_REQUESTED", "Make it round.", by="writer")
    repo.push(number)
    clock.advance(days=7)
    project.run()
    [line] = page_of(project).rows("owed")
    assert "Make it round." in line
    assert "A fine wish." not in line


def test_an_old_date_in_a_line_has_its_year(project, repo, clock):
    number = repo.open_pull("Add a lid")
    repo.review(number, "APPROVED")
    project.run()
    clock.advance(days=400)
    repo.comment(number, "+1", by="another")
    project.run()
    assert "approved it on 2 March 2026" in page_of(project).text("owed")
    assert f"#{number}, 2 March 2026" in project.six6("why", number).out
