"""The story whose state is saved on the day of a release. It leaves one of everything."""

from tests.fakes.deployment import InMemoryDeployment
from tests.fakes.model import finding, found
from tests.modules.test_assistant import answer
from tests.modules.test_ideas import report_and_decline
from tests.modules.test_learning import give_history
from tests.modules.test_triage import ORDINARY, open_reports

SETTINGS = """\
attention: {issues_per_week: 20}
actions: {faq_file: docs/faq.md}
rules:
  own:
    - name: handles
      when: {kind: issue, title: handle}
      say: "It is about a handle: {title}"
      ask:
        question: Send {thread} to the handle makers?
        options:
          - {name: Send it away, comment: Please ask the handle makers., close: not-planned}
"""


def project_before_the_story(folder, github):
    """Returns a live bot whose checkout has the story's settings and files."""
    bot = InMemoryDeployment(folder, github)
    bot.repo.private = True
    bot.commit("Add an FAQ", {"docs/faq.md": "# Questions\n\n## Does it drip?\n\nNo.\n"})
    bot.settings(SETTINGS)
    return bot


def tell_story(bot, model):
    """Leaves a catalogue, facts, reminders, seeds, a no, a mute, waiting threads, and an open question of each kind."""
    repo = bot.repo
    give_history(repo, bot.clock, ORDINARY)
    bot.run()
    chat = _give_commands(bot)
    _refuse_a_question(bot)
    _repeat_a_trouble(bot)
    _leave_threads_waiting(repo)
    bot.run()
    bot.clock.advance(days=3)
    open_reports(repo, 5)
    repo.open("Spout drips as it is pouring", by="waiter")
    repo.open("The handle gets warm", by="potter")
    repo.label(repo.open("Shall the bell be optional?", by="writer"), "needs-decision")
    repo.ci("success", "failure", "failure")
    repo.alert("A crafted recipe runs code", "critical")
    bot.append("data/inbox.jsonl", {"type": "escalation", "msg": "Rename the project?"})
    bot.run()
    _let_a_model_think(bot, model, chat)


def _give_commands(bot):
    repo = bot.repo
    chat = repo.order("remember The release day is Monday")
    for command in (
        "remember The release day is Friday",
        "remember The certificate expires on 20 September 2027",
        "note The CSV importer is due on 12 May",
        "remind me on 20 April to renew the key",
        "mute spam",
        "idea Nightly builds",
        "idea A printed poster",
        *["water poster"] * 4,
    ):
        repo.order(command, chat)
        bot.run()
    bot.edit_state("MEMORY.md", lambda text: f"{text}\nA line of my own.\n")
    return chat


def _refuse_a_question(bot):
    bot.append("data/inbox.jsonl", {"type": "escalation", "msg": "Move the manual?"})
    bot.run()
    bot.repo.comment(bot.repo.bot_issues()[-1]["number"], "no")
    bot.run()


def _repeat_a_trouble(bot):
    repo = bot.repo
    report_and_decline(repo, "a", "b", "c")
    bot.run()
    report_and_decline(repo, "d")
    original = repo.open("The whistle never stops", by="e")
    repo.close(original)
    bot.run()
    for person in "fghij":
        number = repo.open("The whistle never stops after boiling", by=person)
        repo.comment(number, f"Duplicate of #{original}")
        repo.close(number, "duplicate")


def _leave_threads_waiting(repo):
    repo.comment(repo.open("The spout drips when pouring", by="host"), "I can see that too.")
    crash = repo.open("Segfault when the lid opens", by="cook")
    repo.comment(crash, "Same here, with the copper lid.", by="baker")
    repo.open_pull("Descale the kettle", by="plumber")
    repo.review(repo.open_pull("Polish the spout", by="smith"), "APPROVED")
    repo.discuss("How do I brew cold tea?", by="guest")


def _let_a_model_think(bot, model, chat):
    repo = bot.repo
    titles = ["Saved teas vanish overnight", "Nothing is saved under favourites", "I lose my presets daily"]
    labels = [f"#{repo.open(title, by=person)}" for person, title in zip("klm", titles, strict=True)]
    repo.open("A stand for the kettle", by="n")
    warning = found(finding("Three people lose their saved teas overnight", *labels, importance=9))
    entry = {"path": "docs/faq.md", "new": "\n## Is it loud?\n\nOnly the whistle is.\n"}
    model.script("watcher", warning, found())
    model.script("assistant", answer("", change="open_pull", title="Say how loud it is", edits=[entry]))
    repo.order("do say in the FAQ how loud it is", chat)
    bot.run(**model.variables)
    bot.clock.advance(hours=49)
    bot.run(**model.variables)
