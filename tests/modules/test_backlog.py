"""The backlog review: one question about ten dormant threads."""

import re

import pytest

from tests.fakes.model import completion, error

STATUS = 9000


@pytest.fixture
def old(bot, repo, clock):
    """A live bot with twelve dormant threads. Nobody has answered #11 and #12, and the merged #13 names #2."""
    bot.settings("status: {weekly: false}")
    for number in range(1, 13):
        repo.open(f"Wish number {number}", f"I wish for thing {number}.", by=f"wisher{number}")
    for number in range(1, 11):
        repo.comment(number, f"That was settled in version {number}.")
    repo.merge(repo.open("Add the second thing", "A part of #2.", by="owner", pull_request={}))
    clock.advance(days=200)
    bot.run()
    return bot


def lists(repo):
    return [issue for issue in repo.bot_issues() if issue["title"].startswith("Backlog")]


def listed(issue):
    return [int(number) for number in re.findall(r"(?m)^\d+\. \*\*Close \[#(\d+)\]", issue["body"])]


def say(bot, repo, number, text, **variables):
    """Comments as the owner, and returns the bot's last comment there."""
    repo.comment(number, text)
    bot.run(**variables)
    return repo.bot_comments(number)[-1]


def closed(repo):
    return [number for number in range(1, 13) if repo.threads[number]["state"] == "closed"]


def closes(*numbers, **fields):
    quotes = [{"thread": f"#{each}", "quote": f"settled in version {each}", "reason": "It is done"} for each in numbers]
    return completion({"closes": [quote | fields for quote in quotes]})


def test_it_lists_ten_with_the_owed_first_their_last_words_and_the_merges_that_name_them(old, repo):
    old.settings("attention: {issues_per_week: 0}\nstatus: {issue: true, weekly: false}")
    reply = say(old, repo, STATUS, "/six6 backlog")
    [review] = lists(repo)
    assert review["html_url"] in reply
    assert listed(review) == [11, 12, 2, 1, 3, 4, 5, 6, 7, 8]
    assert 'by owner on 2 March 2026: "That was settled in version 3."' in review["body"]
    assert re.search(r'See the merged \[#13\]\S+ "Add the second thing"', review["body"])
    assert "(recommended)" not in review["body"]
    assert review["html_url"] in say(old, repo, STATUS, "/six6 backlog")
    assert len(lists(repo)) == 1


@pytest.mark.slow
def test_the_answer_closes_what_it_names_and_the_rest_are_kept_for_a_year(old, repo, clock):
    say(old, repo, STATUS, "/six6 backlog")
    [review] = lists(repo)
    say(old, repo, review["number"], "1 3")
    assert closed(repo) == [2, 11]
    assert repo.bot_comments(11)[0].partition("\n")[0] in review["body"]
    say(old, repo, STATUS, "/six6 backlog")
    assert listed(lists(repo)[1]) == [9, 10]
    say(old, repo, lists(repo)[1]["number"], "no")
    clock.advance(days=360)
    assert "No thread is dormant" in say(old, repo, STATUS, "/six6 backlog")
    clock.advance(days=6)
    say(old, repo, STATUS, "/six6 backlog")
    assert len(listed(lists(repo)[2])) == 10


@pytest.mark.parametrize("answer", ["yes", "yes, but not 2"])
def test_a_yes_closes_nothing_that_is_not_recommended(old, repo, answer):
    say(old, repo, STATUS, "/six6 backlog")
    assert "Reply with some numbers from 1 to 10" in say(old, repo, lists(repo)[0]["number"], answer)
    assert closed(repo) == []


def test_numbers_that_may_be_those_of_threads_close_nothing(old, repo):
    say(old, repo, STATUS, "/six6 backlog")
    assert "Give the numbers of the lines" in say(old, repo, lists(repo)[0]["number"], "#1 #2")
    assert closed(repo) == []


def test_a_thread_on_which_somebody_has_written_since_is_skipped(old, repo):
    say(old, repo, STATUS, "/six6 backlog")
    repo.comment(11, "I still need this for my work.", by="wisher11")
    assert "I skipped line 1" in say(old, repo, lists(repo)[0]["number"], "1 2")
    assert closed(repo) == [12]


@pytest.mark.parametrize(("words", "by"), [("Any news?", "wisher11"), ("+1", "bob")])
def test_even_a_slight_word_wakes_a_thread_and_a_maintainer_can_insist(old, repo, words, by):
    say(old, repo, STATUS, "/six6 backlog")
    review = lists(repo)[0]["number"]
    repo.comment(11, words, by=by)
    repo.comment(12, "This issue is stale.", by="stale[bot]")
    assert "no longer dormant" in say(old, repo, review, "1 2")
    assert closed(repo) == [12]
    say(old, repo, review, "/six6 approve 1")
    assert closed(repo) == [11, 12]


def test_a_pull_request_whose_author_has_pushed_since_is_skipped(bot, repo, clock):
    pull = repo.open_pull("Add a lid")
    clock.advance(days=200)
    say(bot, repo, STATUS, "/six6 backlog")
    repo.push(pull)
    assert "commits were pushed to it" in say(bot, repo, lists(repo)[0]["number"], "1")
    assert repo.threads[pull]["state"] == "open"


def test_a_yes_takes_the_closes_for_which_a_model_can_quote_a_reason(old, repo, model):
    said = [
        {"thread": "#2", "quote": "Add the second thing", "reason": "It was added", "settled_by": "#13"},
        {"thread": "#3", "quote": "settled in version 3", "reason": "A maintainer calls it settled"},
        {"thread": "#4", "quote": "Nobody wants this", "reason": "It is unwanted"},
        {"thread": "#5", "quote": "settled in version 5", "reason": "It was fixed", "settled_by": "#99"},
    ]
    model.script("archivist", completion({"closes": said}), completion({"closes": said[:1]}))
    say(old, repo, STATUS, "/six6 backlog", **model.variables)
    [review] = lists(repo)
    assert "A maintainer calls it settled. It quotes a post on [#3]" in review["body"]
    assert 'by owner on 2 March 2026: "settled in version 3"' in review["body"]
    say(old, repo, review["number"], "yes")
    assert closed(repo) == [2, 3]
    assert "settled by #13" in repo.bot_comments(2)[0]
    assert repo.threads[2]["state_reason"] == "completed"
    assert "it gives no reason that it can quote" in old.six6("log", "--live").out


@pytest.mark.parametrize(
    ("words", "by", "is_taken"),
    [
        ("It works now, thanks.", "wisher", True),
        ("It works\nnow, I checked.", "owner", True),
        ("It works now, close this.", "bystander", False),
        ("> It works now\n\nNot for me.", "wisher", False),
    ],
)
def test_a_quotation_must_be_the_own_words_of_the_author_or_a_maintainer(bot, repo, model, clock, words, by, is_taken):
    repo.comment(repo.open("The lid sticks", by="wisher"), words, by=by)
    clock.advance(days=200)
    model.script("archivist", closes(1, quote="It works now"))
    say(bot, repo, STATUS, "/six6 backlog", **model.variables)
    body = lists(repo)[0]["body"]
    assert ("(recommended)" in body) == is_taken
    assert (f'by {by} on 2 March 2026: "It works now"' in body) == is_taken


@pytest.mark.parametrize("quote", ["names this thread", "Wish number 2", "Add the second thing"])
def test_a_heading_or_a_merge_that_is_not_the_fix_is_no_quotation(old, repo, model, quote):
    model.script("archivist", closes(2, quote=quote))
    say(old, repo, STATUS, "/six6 backlog", **model.variables)
    assert quote in model.prompt("archivist")
    assert "(recommended)" not in lists(repo)[0]["body"]


def test_a_duplicate_is_sent_to_its_original_and_two_are_never_closed_into_each_other(bot, repo, model, clock):
    for _ in range(2):
        repo.open("The lid sticks", by="user")
    repo.comment(1, "This is the same as #2.")
    repo.comment(2, "This is the same as #1.")
    clock.advance(days=200)
    same = {"quote": "This is the same", "reason": "It is a duplicate"}
    said = [same | {"thread": "#2", "settled_by": "#1"}, same | {"thread": "#1", "settled_by": "#2"}]
    model.script("archivist", completion({"closes": said}))
    say(bot, repo, STATUS, "/six6 backlog", **model.variables)
    say(bot, repo, lists(repo)[0]["number"], "yes")
    assert repo.threads[1]["state"] == "open"
    assert repo.threads[2]["state"] == "closed"
    assert "goes on in #1" in repo.bot_comments(2)[0]


def test_no_close_is_recommended_while_an_open_pull_request_would_fix_the_thread(old, repo, model):
    repo.open_pull("Add the third thing", "Fixes #3")
    model.script("archivist", closes(3, 4))
    say(old, repo, STATUS, "/six6 backlog", **model.variables)
    say(old, repo, lists(repo)[0]["number"], "yes")
    assert 3 in listed(lists(repo)[0])
    assert closed(repo) == [4]


def test_a_pull_request_that_comes_after_the_reading_ends_the_recommendation(old, repo, model, clock):
    model.script("archivist", closes(3, 4))
    clock.advance(days=30)
    old.run(**model.variables)
    repo.open_pull("Add the third thing", "Fixes #3")
    say(old, repo, STATUS, "/six6 backlog", **model.variables)
    say(old, repo, lists(repo)[0]["number"], "yes")
    assert len(model.asked("archivist")) == 1
    assert 3 in listed(lists(repo)[0])
    assert closed(repo) == [4]


@pytest.mark.parametrize("is_merged", [True, False])
@pytest.mark.parametrize("second", ["agrees", "differs", "fails"])
def test_a_close_that_rests_on_another_thread_needs_a_reading_of_that_one(bot, repo, model, clock, is_merged, second):
    repo.comment(repo.open("The lid sticks", by="user"), "That is settled in version 1, see #2.")
    other = repo.open_pull("Oil the lid")
    repo.comment(other, "This now covers only glass lids.")
    if is_merged:
        repo.merge(other)
    clock.advance(days=200)
    close = closes(1, settled_by="#2")
    model.script("archivist", close, {"agrees": close, "differs": closes(), "fails": error(400, "No")}[second])
    say(bot, repo, STATUS, "/six6 backlog", **model.variables)
    assert "only glass lids" in model.prompt("archivist")
    assert ("(recommended)" in lists(repo)[0]["body"]) == (second == "agrees")


def test_a_bystanders_word_on_the_fix_is_no_quotation(old, repo, model):
    repo.comment(13, "This does all of #2.", by="bystander")
    model.script("archivist", closes(2, quote="This does all", settled_by="#13"))
    say(old, repo, STATUS, "/six6 backlog", **model.variables)
    assert "This does all" in model.prompt("archivist")
    assert "(recommended)" not in lists(repo)[0]["body"]


def test_a_recommended_line_points_to_no_merge_but_its_fix(old, repo, model):
    model.script("archivist", closes(2))
    say(old, repo, STATUS, "/six6 backlog", **model.variables)
    assert "(recommended)" in lists(repo)[0]["body"]
    assert "#13" not in lists(repo)[0]["body"]


def test_a_model_is_shown_tick_boxes_earlier_posts_and_what_became_of_linked_threads(bot, repo, model, clock):
    repo.open("Finish the lid", "- [x] the hinge\n- [ ] the knob", by="user")
    repo.comment(1, "Keep this open until the knob is done.")
    for turn in range(6):
        repo.comment(1, f"Remark {turn}", by="user")
    repo.open("Add a knob", "For #1.", by="user", pull_request={})
    clock.advance(days=200)
    say(bot, repo, STATUS, "/six6 backlog", **model.variables)
    prompt = model.prompt("archivist")
    assert "- [ ] the knob" in prompt
    assert "Keep this open until the knob is done." in prompt
    assert "#2 (pull request, open, not merged) names this thread: Add a knob" in prompt


def test_long_threads_are_read_in_several_calls(old, repo, model, clock):
    for number in range(1, 13):
        repo.comment(number, "It is a long story. " * 140)
    clock.advance(days=200)
    model.script("archivist", closes(), closes(8))
    say(old, repo, STATUS, "/six6 backlog", **model.variables)
    assert len(model.asked("archivist")) == 2
    assert lists(repo)[0]["body"].count("(recommended)") == 1


def test_a_model_is_shown_a_merge_with_a_similar_title(bot, repo, model, clock):
    repo.open("The whistle is too shrill", by="user")
    repo.merge(repo.open("Make the whistle less shrill", by="owner", pull_request={}))
    clock.advance(days=200)
    say(bot, repo, STATUS, "/six6 backlog", **model.variables)
    assert "Make the whistle less shrill" in model.prompt("archivist")


def test_it_comes_by_itself_monthly_once_a_model_recommends_three(old, repo, model, clock):
    model.script("archivist", closes(1, 3), closes(9))
    for _ in range(2):
        old.run(**model.variables)
        clock.advance(days=15)
    assert lists(repo) == []
    assert len(model.asked("archivist")) == 1
    old.run(**model.variables)
    [review] = lists(repo)
    assert listed(review) == [1, 3, 9, 10]
    assert review["body"].count("(recommended)") == 3


def test_a_terminal_prints_the_list_and_takes_the_answer(local_bot, repo, clock):
    repo.open("Wish for a lid", by="user")
    clock.advance(days=200)
    assert '1. Close #1: "Wish for a lid"' in local_bot.six6("backlog").out
    assert "It is open as Issue 1" in local_bot.six6("backlog").out
    assert "comment 1 NUMBERS" in local_bot.six6("status").out
    assert "I carried out line 1" in local_bot.six6("comment", "1", "1").out


def test_for_a_watched_project_it_gives_texts_and_links(bot, repo, github, clock):
    watched = github.repo("other/kettle")
    watched.open("Wish for a lid", by="user")
    bot.settings("watch: [other/kettle]\nstatus: {weekly: false}")
    clock.advance(days=200)
    bot.run()
    say(bot, repo, STATUS, "/six6 backlog")
    [review] = lists(repo)
    assert "here is a text to paste" in review["body"]
    assert "other/kettle/issues/1#new_comment_field" in review["body"]
    assert "you see to line 1 yourself" in say(bot, repo, review["number"], "1")
    assert watched.threads[1]["state"] == "open"
