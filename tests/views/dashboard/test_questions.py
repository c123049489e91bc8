"""How the dashboard shows a checklist, a diff, a draft pull request, and what a question quotes."""

import pytest

from tests.modules.test_assistant import answer
from tests.modules.test_ideas import report_and_decline
from tests.modules.test_learning import give_history
from tests.modules.test_pull_requests_for_docs import FAQ
from tests.modules.test_triage import ORDINARY, open_reports
from tests.views.dashboard.reading import page_of, paste_for


class TestAChecklist:
    def test_its_lines_link_to_their_issues_and_its_comment_takes_all(self, new_bot, repo, clock):
        give_history(repo, clock, ORDINARY)
        new_bot.run()
        numbers = open_reports(repo, 5)
        new_bot.run()
        page = page_of(new_bot)
        assert page.root.xpath("//*[@id='owed']//ol/li/b/a/@href") == [repo.issues[n]["html_url"] for n in numbers]
        assert page.texts("//*[@id='owed']//li/p")[0].startswith(
            f"New: Triage 5 issues as proposed, from #{numbers[0]} on?"
        )
        assert "recommended" not in page.text("owed")
        [question] = repo.bot_issues()
        repo.comment(question["number"], page.command("approve"))
        new_bot.run()
        assert all(repo.issues[number]["labels"] for number in numbers)

    def test_its_hint_takes_some_lines_and_the_page_then_says_which(self, local_bot, repo, clock):
        give_history(repo, clock, ORDINARY)
        local_bot.run()
        open_reports(repo, 5)
        local_bot.run()
        page = page_of(local_bot)
        assert "put 1,3 in the place of all" in page.text("owed")
        paste_for(local_bot, page.command("comment").replace(" all", " 1,3"))
        lines = page_of(local_bot).texts("//*[@id='decisions']//ol[@class='options']/li")
        assert ["(chosen)" in line for line in lines] == [True, False, True, False, False]


class TestADiff:
    @pytest.fixture
    def question(self, bot, repo, model):
        bot.variables |= model.variables
        bot.commit("Add an FAQ", {"docs/faq.md": FAQ})
        edit = {"path": "docs/faq.md", "old": "No.", "new": "Only when <b>full</b>:\n\n    `level` > 9"}
        model.script("assistant", answer("", change="open_pull", title="Explain the drip", edits=[edit]))
        repo.order("do explain the drip in the FAQ")
        bot.run()
        [question] = repo.bot_issues()
        return question

    @pytest.mark.usefixtures("question")
    def test_it_is_shown_character_for_character(self, bot):
        page = page_of(bot)
        assert "A model proposed this change" in page.text("owed")
        [block] = page.root.xpath("//*[@id='owed']//pre")
        assert block.xpath("*[@class='removed']/text()") == ["-No.\n"]
        assert block.xpath("*[@class='added']/text()") == ["+Only when <b>full</b>:\n", "+\n", "+    `level` > 9\n"]
        assert "docs/faq.md" in block.text_content()
        assert "```" not in block.text_content()

    @pytest.mark.slow
    def test_after_a_yes_it_links_to_the_pull_request_for_good(self, bot, repo, clock, question):
        repo.comment(question["number"], page_of(bot).command("approve"))
        bot.run()
        [number] = repo.pulls
        assert f"It led to the draft pull request #{number}" in page_of(bot).text("decisions")
        clock.advance(days=70)
        repo.open("Something new")
        bot.run()
        assert repo.threads[number]["html_url"] in page_of(bot).links("decisions")


@pytest.mark.slow
def test_a_seed_shows_its_diff_and_then_what_became_of_its_pull_request(bot, repo):
    bot.commit("Add an FAQ", {"docs/faq.md": FAQ})
    bot.settings("actions: {faq_file: docs/faq.md}\n")
    report_and_decline(repo, "a", "b", "c")
    bot.run()
    report_and_decline(repo, "d")
    bot.run()
    [idea] = repo.ideas()
    page = page_of(bot)
    assert "+That is limescale. Wipe the level sensor." in page.text("seeds")

    repo.comment(idea["number"], page.command("approve"))
    bot.run()
    bot.run()
    [number] = repo.pulls
    page = page_of(bot)
    assert f"#{number}, waits for a person to merge it" in page.text("seeds")
    assert repo.threads[number]["html_url"] in page.links("seeds")

    repo.merge(number)
    bot.run()
    assert f"#{number}, was merged" in page_of(bot).text("seeds")


def test_why_a_report_is_there_quotes_it(local_bot, repo, clock):
    repo.open("Crash on save", "Segmentation fault in <b>save_recipe</b>")
    clock.advance(days=3)
    local_bot.run()
    [quotation] = page_of(local_bot).texts("//*[@id='owed']//details/div/blockquote")
    assert "Segmentation fault in" in quotation
