"""How the dashboard shows a checklist, a diff, and what a question quotes."""

import pytest

from tests.modules.test_assistant import answer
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
        [block] = page_of(bot).root.xpath("//*[@id='owed']//pre")
        assert block.xpath("*[@class='removed']/text()") == ["-No.\n"]
        assert block.xpath("*[@class='added']/text()") == ["+Only when <b>full</b>:\n", "+\n", "+    `level` > 9\n"]
        assert "docs/faq.md" in block.text_content()
        assert "```" not in block.text_content()


def test_why_a_report_is_there_quotes_it(local_bot, repo, clock):
    repo.open("Crash on save", "Segmentation fault in <b>save_recipe</b>")
    clock.advance(days=3)
    local_bot.run()
    [quotation] = page_of(local_bot).texts("//*[@id='owed']//details/div/blockquote")
    assert "Segmentation fault in" in quotation
