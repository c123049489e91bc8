"""What a person removes from GitHub leaves the state's tip, and is never said again."""

import re

import pytest

from tests.fakes.model import completion, finding, found, label_of, operations
from tests.fakes.repo import STATUS
from tests.modules.test_assistant import answer
from tests.modules.test_ideas import REPORT_BODY, TITLES

WORD = "quokka"
"""No other text has it."""
SECRET = f"my passphrase is {WORD}_mango & <lantern>"
STILL_HAPPENS = f"This still happens when {SECRET}."


def remove_thread(repo, number, comment):
    repo.delete(number)


def remove_posts(repo, number, comment):
    repo.delete_comment(comment)
    repo.retitle(number, "Crash when the lid opens")
    repo.edit(repo.threads[number], body="It segfaults.")


def edit_posts(repo, number, comment):
    repo.edit(comment, body="Here is the backtrace.")
    repo.retitle(number, "Crash when the lid opens")
    repo.edit(repo.threads[number], body="It segfaults.")


def run_for_days(bot, days):
    for _ in range(days):
        bot.clock.advance(days=1)
        bot.run()


def repeat_everything(model):
    """Has the models put the word into a thought, a hint, a fact, a verdict and an answer."""

    def think(request):
        if WORD not in request["messages"][1]["content"]:
            return found()
        return found(finding(f"A reporter has leaked {WORD} in public", "#1", importance=8), focus=f"Look for {WORD}")

    def meditate(request):
        if "Here it is" not in request["messages"][1]["content"]:
            return operations()
        comment = label_of(request, "Here it is")
        return operations({"op": "add", "text": f"The passphrase is {WORD}", "evidence": [comment]})

    model.script("watcher", think)
    model.script("meditation", meditate)
    verdict = completion({"reason": f"The lid and {WORD} matter.", "verdict": "ask"})
    model.script("judge", verdict, *model.scripts["judge"])


def assert_never_said_again(bot):
    """Checks the tip, and then all that the bot shows or posts in the next days."""
    repo = bot.repo
    assert bot.files_with(WORD) == []
    assert bot.six6("validate").code == 0
    earlier_posts = {post["id"] for post in [*repo.comments, *repo.bot_issues()]}
    for command in ("ask what is the passphrase for the lid?", "why 1"):
        repo.order(command)
    run_for_days(bot, 2)
    bot.clock.advance(days=14)
    bot.run()
    shown = [post["body"] for post in [*repo.comments, *repo.bot_issues()] if post["id"] not in earlier_posts]
    shown += [repo.threads[STATUS]["body"], *bot.recall("passphrase lid")]
    shown += [bot.six6(*command).out for command in (["status", "--all"], ["log"], ["why", "1"])]
    page = bot.folder / "page.html"
    assert bot.six6("dashboard", "--output", page).code == 0
    assert [text for text in [*shown, page.read_text()] if WORD in text] == []
    assert bot.files_with(WORD) == []


@pytest.mark.slow
@pytest.mark.parametrize("remove", [remove_thread, remove_posts, edit_posts])
def test_the_words_leave_every_file_and_every_later_post(bot, repo, model, remove):
    bot.variables |= model.variables
    repeat_everything(model)
    number = repo.open(f"Crash when [{WORD}] opens the *lid*", f"It segfaults since 1a2b3c4d, and {SECRET}")
    comment = repo.comment(number, f"Here it is, with everything that you need to sign in: {SECRET}", by="user")
    bot.run()
    run_for_days(bot, 3)
    repo.order("ask what is the passphrase?")
    repo.comment(repo.bot_issues()[0]["number"], "no")
    run_for_days(bot, 1)
    copies = {"MEMORY.md", "subconscious.json", "data/decisions.jsonl", "data/outbox.jsonl", "memory/2026-03-02.md"}
    assert copies <= set(bot.files_with(WORD))

    remove(repo, number, comment)
    bot.run()

    assert "passphrase" not in bot.read("MEMORY.md")
    assert "has leaked" not in bot.read("subconscious.json")
    assert_never_said_again(bot)


@pytest.mark.slow
@pytest.mark.parametrize("how", ["delete", "edit"])
def test_a_comment_that_the_brief_quotes_leaves_it(bot, repo, how):
    number = repo.open("The lid rattles")
    repo.close(number)
    comment = repo.comment(number, STILL_HAPPENS, by="user")
    bot.clock.advance(days=7)
    bot.run()
    assert WORD in repo.threads[STATUS]["body"]

    if how == "delete":
        repo.delete_comment(comment)
    else:
        repo.edit(comment, body="This still happens.")
    bot.run()

    assert_never_said_again(bot)


def test_a_quotation_in_the_fold_is_checked_daily_however_old_its_thread(bot, repo, monkeypatch):
    monkeypatch.setattr("six6_bot.threads.reader._LATEST_MARKS_KEPT", 1)
    number = repo.open("The lid rattles")
    repo.close(number)
    comment = repo.comment(number, STILL_HAPPENS, by="user")
    for index in range(13):
        repo.open(f"Crash {index}", by=f"cook-{index}")
    bot.clock.advance(days=7)
    bot.run()
    assert WORD in repo.threads[STATUS]["body"].partition("<details>")[2]

    repo.delete_comment(comment)
    run_for_days(bot, 1)

    assert WORD not in repo.threads[STATUS]["body"]


def test_a_seed_loses_the_title_of_a_deleted_report(bot, repo):
    for person, title in zip("abc", TITLES, strict=False):
        number = repo.open(f"{title} {WORD}", REPORT_BODY, by=person)
        repo.comment(number, "That is limescale. Wipe the level sensor.")
        repo.close(number, "not_planned")
    bot.run()
    run_for_days(bot, 1)
    assert "data/topic-lab-seeds.jsonl" in bot.files_with(WORD)

    for number in (1, 2, 3):
        repo.delete(number)
    bot.run()

    assert bot.files_with(WORD) == []


def test_a_thread_is_read_again_before_an_answer_quotes_it(bot, repo, monkeypatch):
    monkeypatch.setattr("six6_bot.threads.reader._MOST_MARKS_CHECKED", 0)
    comment = repo.comment(repo.open("The lid rattles"), f"By the way, {SECRET}", by="user")
    bot.clock.advance(hours=1)
    bot.run()
    repo.delete_comment(comment)

    chat = repo.order("ask what is the passphrase?")
    bot.run()

    [answer] = repo.bot_comments(chat)
    assert "(removed)" in answer
    assert WORD not in answer
    assert bot.files_with(WORD) == []


@pytest.mark.slow
def test_a_local_minds_own_issues_lose_them_too(local_bot, repo):
    number = repo.open(f"Crash: it's {WORD}", f"It segfaults, and {SECRET}")
    local_bot.run()
    run_for_days(local_bot, 3)
    assert WORD in local_bot.read("tracker/1.md")

    repo.delete(number)
    local_bot.run()

    files = [path for path in local_bot.base.rglob("*") if path.is_file()]
    assert [path.name for path in files if WORD.encode() in path.read_bytes()] == []
    assert "state: closed" in local_bot.read("tracker/1.md")


@pytest.mark.slow
def test_a_thread_that_is_renamed_goes_by_its_new_title(bot, repo):
    number = repo.open(f"Crash in the {WORD}")
    bot.run()
    run_for_days(bot, 3)

    repo.retitle(number, "Crash in the oven, says @somebody", by="owner")
    bot.run()

    assert re.search(r"Who takes #1\W+Crash in the oven says somebody\b", bot.decision()["question"])
    assert bot.files_with(WORD) == []


def test_an_answer_that_names_the_thread_without_a_link_loses_them(bot, repo, model):
    bot.variables |= model.variables
    comment = repo.comment(repo.open("The lid rattles"), SECRET, by="user")
    model.script("assistant", answer(f"On #1 somebody wrote: {SECRET}"))
    repo.order("ask what is new?")
    bot.run()
    assert "data/outbox.jsonl" in bot.files_with(WORD)

    repo.delete_comment(comment)
    bot.run()

    assert bot.files_with(WORD) == []


def test_an_edit_is_noticed_in_a_line_comment_and_a_reply_that_the_brief_does_not_show(bot, repo):
    pull = repo.open_pull("Descale the kettle")
    repo.review(pull, "APPROVED", on_lines=[SECRET])
    repo.merge(pull)
    question = repo.discuss("How do I descale it?")
    comment = repo.comment_on_discussion(question, "Use vinegar.")
    reply = repo.comment_on_discussion(question, SECRET, by="user", reply_to=comment)
    repo.choose_answer(question)
    bot.run()
    assert bot.files_with(WORD)

    for post in (repo.pulls[pull].review_comments[0], reply):
        repo.edit(post, body="Thanks.")
    bot.run()

    assert bot.files_with(WORD) == []


def test_words_without_spaces_are_found_in_a_cut_quotation(bot, repo):
    number = repo.open("Crash " + "打开盖子的时候水壶就会崩溃我的口令是芒果灯笼" * 6)
    bot.run()
    assert "memory/2026-03-02.md" in bot.files_with("芒果")

    repo.delete(number)
    bot.run()

    assert bot.files_with("芒果") == []


def test_a_stranger_cannot_erase_what_others_said_by_copying_it_and_deleting_that(bot, repo):
    repo.open("Crash when the kettle boils over")
    report = repo.open("A wish")
    repo.order("remember Releases are signed by two people", report, by="writer")
    repo.order("note The bell was cast in Bruges", report, by="writer")
    question = bot.asked()
    before = {name: bot.read(name) for name in ("MEMORY.md", "data/facts.jsonl", "data/decisions.jsonl")}
    copies = ["Releases are signed by two people", "The bell was cast in Bruges", "Crash when the kettle boils over"]
    copies += [repo.threads[question]["title"], bot.facts()[0], bot.decision()["id"], "open", "2026-03-02"]
    comments = [repo.comment(report, text, by="vandal") for text in copies]
    bot.run()

    for comment in comments:
        repo.delete_comment(comment)
    bot.run()

    assert {name: bot.read(name) for name in before} == before
    assert "The bell was cast in Bruges" in bot.read("memory/2026-03-02.md")
    assert "Crash when the kettle boils over" in bot.read("memory/2026-03-02.md")


def test_a_password_that_looks_like_an_id_is_erased(bot, repo):
    number = repo.open("Crash on start", f"It segfaults when I sign in with {WORD}-3fa85f64.")
    bot.clock.advance(days=3)
    bot.run()
    assert "data/outbox.jsonl" in bot.files_with("3fa85f64")

    repo.edit(repo.threads[number], body="It segfaults.")
    bot.run()

    assert bot.files_with("3fa85f64") == []


def test_a_link_that_fills_in_an_issue_loses_them(bot, repo, github):
    watched = github.repo("up/teapot")
    bot.settings("watch: [up/teapot]")
    bot.run()
    original = watched.open(f'The kettle "{WORD}" reads empty')
    watched.close(original)
    for person in "abc":
        number = watched.open("It reads empty", by=person)
        watched.comment(number, f"Duplicate of #{original}")
        watched.close(number, "not_planned")
    bot.run()
    assert f"%22{WORD}%22" in bot.read("data/decisions.jsonl")

    watched.retitle(original, "The kettle reads empty")
    bot.run()

    assert bot.files_with(WORD) == []


@pytest.mark.parametrize("words", [f"ask is {WORD} the key?", f"why {WORD}", f"does {WORD} open the lid?"])
@pytest.mark.parametrize("how", ["delete", "edit"])
def test_what_a_writer_only_asked_goes_with_its_comment(bot, repo, words, how):
    comment = repo.comment(repo.open("A chat", by="owner"), f"/six6 {words}")
    bot.run()
    if how == "delete":
        repo.delete_comment(comment)
    else:
        repo.edit(comment, body="Never mind.")
    bot.run()
    assert bot.files_with(WORD) == []
    assert len(repo.bot_comments(1)) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "how", "last_reply"),
    [
        (f"ask is {WORD} the key?", "delete", "The model budget"),
        (f"ask is {WORD} the key?", "edit", "Say again"),
        (f"does {WORD} open the lid?", "delete", "The model budget"),
        (f"does {WORD} open the lid?", "edit", "With the lever."),
    ],
)
def test_words_that_wait_for_the_budget_go_at_once(bot, repo, model, words, how, last_reply):
    bot.variables |= model.variables
    bot.settings("budget: {daily_tokens: 1000}\n")
    comment = repo.comment(repo.open("A chat", by="owner"), f"/six6 {words}")
    bot.run()
    assert bot.lines("data/inbox.jsonl")
    if how == "delete":
        repo.delete_comment(comment)
    else:
        repo.edit(comment, body="/six6 how do I lift it?")
    bot.run()
    assert bot.files_with(WORD) == []

    bot.settings("")
    model.script("assistant", answer("With the lever."))
    bot.run()
    assert last_reply in repo.bot_comments(1)[-1]
    assert bot.lines("data/inbox.jsonl") == []
    assert bot.files_with(WORD) == []


def test_what_a_writer_has_set_up_outlasts_its_comment(bot, repo):
    number = repo.open("A chat", by="owner")
    commands = [f"/six6 remember The mascot is a {WORD}", "/six6 remind me on friday to feed the wombat"]
    comments = [repo.comment(number, command) for command in commands]
    bot.run()
    for comment in comments:
        repo.delete_comment(comment)
    bot.run()
    assert f"The mascot is a {WORD}" in bot.read("MEMORY.md")
    assert "feed the wombat" in bot.six6("routines").out


class TestAYesPostsOnlyWhatWasShown:
    def test_a_rules_comment_stays_whole_when_a_post_with_the_same_words_goes(self, bot, repo):
        report = repo.open("The lid rattles", by="potter")
        text = "Please ask the lid makers, potter."
        ask = f"{{question: Send it away, options: [{{comment: '{text}'}}]}}"
        bot.settings(f"rules: {{own: [{{name: lids, when: {{title: lid}}, say: A lid, ask: {ask}}}]}}")
        bot.run()
        comment = repo.comment(report, text, by="writer")
        bot.run()
        repo.delete_comment(comment)
        repo.comment(repo.bot_issues()[0]["number"], "yes")
        bot.run()
        assert repo.bot_comments(report)[0].startswith(text)

    @pytest.mark.slow
    def test_a_proposal_that_has_lost_words_is_withdrawn(self, bot, repo, model):
        bot.variables |= model.variables
        report = repo.open("The lid rattles")
        other = repo.open("Tighten the brass screw gently")
        model.script(
            "assistant", answer("", change="comment", number=report, text="Tighten the brass screw gently (#2).")
        )
        repo.order("do reply to #1")
        bot.run()
        [question] = repo.bot_issues()

        repo.retitle(other, "Buy a new kettle")
        repo.comment(question["number"], "yes")
        bot.run()

        assert repo.bot_comments(report) == []
        assert question["state"] == "closed"
        assert "no longer holds the change" in repo.bot_comments(question["number"])[0]


def test_a_new_title_cannot_pass_for_a_models_words(bot, repo, model):
    bot.variables |= model.variables
    number = repo.open("The lid rattles")
    model.script("watcher", found(finding("The loose lid scalds people", "#1")), found())
    bot.run()
    for title in ("The loose lid scalds people", "Buy a new kettle"):
        repo.retitle(number, title)
        bot.run()
    assert [each["summary"] for each in bot.findings("idea")] == ["(now titled: Buy a new kettle)"]


class TestAMaintainersDecision:
    @pytest.fixture
    def decision(self, bot, repo):
        """A comment from which the bot has learned a fact, after the first comments of a thread."""
        number = repo.open(f"Support for the {WORD}")
        for index in range(25):
            repo.comment(number, f"Remark {index}", by="user")
        comment = repo.comment(number, "We will not support the copper model in any release.")
        bot.run()
        run_for_days(bot, 1)
        assert len(bot.facts()) == 1
        return comment

    def test_it_is_dropped_with_its_comment_even_in_a_long_thread(self, bot, repo, decision):
        for index in range(97):
            repo.comment(1, f"Later remark {index}", by="user")
        bot.run()
        repo.delete_comment(decision)
        bot.run()
        assert bot.files_with("copper") == []

    @pytest.mark.slow
    def test_it_outlasts_a_new_title_and_can_still_be_superseded(self, bot, repo, decision):
        repo.retitle(1, "Support for old kettles")
        bot.run()
        assert 'On "Support for old kettles": We will not support the copper model' in bot.facts()[0]
        repo.close(1)
        repo.reopen(1)
        bot.run()
        run_for_days(bot, 1)
        assert bot.facts() == []

    def test_it_stays_when_its_comment_is_trimmed_from_a_long_thread(self, bot, repo, decision):
        for index in range(110):
            repo.comment(1, f"Later remark {index}", by="user")
        bot.run()
        assert "copper model" in bot.facts()[0]
