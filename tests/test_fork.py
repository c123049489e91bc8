"""In a fork or a copy of six6-bot, the project is the watched repository, and six6-bot's own code is nobody's."""

import json

import pytest

from six6_bot.agent.tools import code
from tests.fakes.model import calls, completion, finding, found, offered

THE_BOT = {
    "six6_bot/__init__.py": "# TODO 2026-03-05: tidy the bot\n",
    "README.md": "A background mind.\n",
    "CHANGELOG.md": "The bot's changes.\n",
}
KEY = "ghp_" + "a1B2" * 9
DONE = completion({"answer": "Done."})


@pytest.fixture
def watched(github):
    repo = github.repo("up/teapot")
    repo.readme = "# teapot\n\nIt brews tea."
    repo.files = {
        "CHANGELOG.md": "Added a lid.\n",
        "AGENTS.md": "Run the tests with kettle.\n",
        "src/steep.py": f"import time\n\ndef Steep(pot):\n    token = '{KEY}'\n",
        ".env": "steep=marmalade",
    }
    repo.links = {"notes.md": ".env"}
    return repo


@pytest.fixture
def bare_fork(new_bot, model):
    new_bot.variables |= model.variables
    new_bot.commit('Revert "Teach the bot to whistle"', THE_BOT)
    return new_bot


@pytest.fixture
def fork(bare_fork, watched):
    bare_fork.settings("watch: [up/teapot]\n")
    return bare_fork


@pytest.fixture
def use(fork, repo, model):
    """A function that has the assistant make up to three calls, and returns what each tool gave it."""
    fork.run()

    def call(*tool_calls):
        model.script("assistant", calls(*tool_calls), DONE)
        repo.order("do look it up")
        fork.run()
        return [message["content"] for message in model.asked("assistant")[-1]["messages"] if message["role"] == "tool"]

    return call


def parameters(request, name):
    return next(
        tool["function"]["parameters"]["properties"]
        for tool in request["tools"]
        if name in str(tool["function"]["name"])
    )


def test_the_watched_projects_commits_and_words_are_read_and_the_bots_are_not(fork, watched, repo, model, clock):
    repo.ci("failure", "failure")
    fork.run()
    clock.advance(days=1)
    watched.push_to_main('Revert "Shorten the spout"')
    watched.merge(watched.open_pull("Drop the small pot"))

    brief = fork.run().out

    assert "Shorten the spout" in brief
    assert "Shorten the spout" in model.prompt("watcher")
    assert "merged on 2026-03-03) Drop the small pot" in model.prompt("watcher")
    assert "It brews tea." in model.prompt("watcher")
    assert "Run the tests with kettle." in model.prompt("watcher")
    for words in ("whistle", "tidy the bot", "A background mind"):
        assert words not in json.dumps(model.requests) + fork.everything()
    assert repo.bot_issues() == []


def test_an_idle_run_asks_once_for_commits_and_saves_nothing(fork, watched, github):
    for number in range(35):
        watched.push_to_main(f"Polish spout {number}")
    fork.run()
    head = fork.head
    github.requests.clear()

    fork.run()

    assert fork.head == head
    assert [request for request in github.requests if "commits" in request] == ["GET /repos/up/teapot/commits"]
    assert "Polish spout 0" in fork.everything()


def test_its_files_are_read_and_listed_and_the_bots_are_not(use):
    changelog, top, own = use(
        ("read-file", {"path": "CHANGELOG.md"}),
        ("read-file", {"path": "."}),
        ("read-file", {"path": "CHANGELOG.md", "repo": "owner/project"}),
    )
    assert changelog == "[CHANGELOG.md]\nAdded a lid.\n"
    assert top == "[the top folder]\nAGENTS.md\nCHANGELOG.md\nnotes.md\nsrc/"
    assert own == "(error: owner/project holds no project's code)"


def test_a_line_past_a_files_end_is_named_as_that(use):
    assert use(("read-file", {"path": "CHANGELOG.md", "line": 9})) == ["(error: It ends at line 2)"]


def test_secrets_in_its_files_stay_hidden(use):
    secret, link, source = use(*[("read-file", {"path": path}) for path in (".env", "notes.md", "src/steep.py")])
    assert secret.startswith("(error: ")
    assert link.startswith("(error: ")
    assert "token = '[redacted]'" in source


def test_its_files_are_searched_with_one_download(use, github):
    found, elsewhere, guess = use(
        ("search-files", {"text": "steep"}),
        ("search-files", {"text": "steep", "folder": "docs"}),
        ("search-files", {"text": KEY[:9]}),
    )
    assert found == "[src/steep.py] has it in its name\n[src/steep.py] line 3: def Steep(pot):"
    assert elsewhere == "Nothing found."
    assert guess == "Nothing found."
    assert github.requests.count("GET /storage/up/teapot") == 1


def test_a_search_that_could_not_see_everything_says_so(use, monkeypatch):
    monkeypatch.setattr(code, "_LARGEST_ARCHIVE_BYTES", 100)
    [found] = use(("search-files", {"text": "steep"}))
    assert "Only a part of up/teapot could be searched" in found


def test_what_was_merged_is_listed_since_a_release_or_a_date(use, watched, clock):
    watched.merge(watched.open_pull("Add a lid"))
    watched.tags["v1.0"] = watched.push_to_main("Add a lid (#1)")
    watched.releases.append({"id": 1, "tag_name": "v1.0", "published_at": clock.tick(), "html_url": watched.web})
    clock.advance(days=2)
    watched.merge(watched.open_pull("Drop the small pot", by="ann"))
    watched.push_to_main("Drop the small pot (#2)")
    sha = watched.push_to_main("Mend a typo")
    watched.open_pull("Not merged")

    since_release, since_date, unknown = use(*[("list-merged", {"since": since}) for since in ("", "2026-03-01", "v9")])

    assert since_release.startswith("In up/teapot since v1.0 of 2026-03-02: 1 merged pull request")
    assert since_release.split("\n")[1:] == [
        "[#2] Drop the small pot (by ann, merged on 2026-03-04)",
        f"[{sha[:7]}] Mend a typo (commit of 2026-03-04)",
    ]
    assert "[#1] Add a lid" in since_date
    assert "has no tag v9" in unknown


def test_a_threads_posts_are_fetched_whole_in_pages(use, watched):
    number = watched.open_pull("Add a lid", "Steps:\n" + "\n".join(f"step {step} of many" for step in range(300)))
    watched.review(number, "COMMENTED", f"Not with {KEY} in it.")

    short, first, last = use(*[("read-issue", {"number": number, "line": line}) for line in (0, 1, 290)])

    assert "step 150 of" not in short
    assert "\n  step 150 of many\n" in first
    assert "(It goes on from line " in first
    assert last.endswith("step 299 of many\n(owner, owner) 2026-03-02\n  Not with [redacted] in it.")


def test_the_forks_own_issues_are_listed_only_when_asked_for(use, watched):
    watched.open("The lid sticks")
    projects, own = use(("list-threads", {}), ("list-threads", {"repo": "owner/project"}))
    assert "1 matches" in projects
    assert "The lid sticks" in projects
    assert "[owner/project#1]" in own


def test_a_search_names_the_forks_own_issue_with_its_repository(use, fork, repo):
    number = repo.open("Rotate the lighthouse key", by="owner")
    fork.run()
    [found] = use(("recall", {"query": "lighthouse"}))
    assert f"(owner/project#{number}, open)" in found


def test_a_fact_names_the_forks_issue_that_it_came_from_with_its_repository(fork, repo):
    fork.run()
    number = repo.order("remember We ship on Fridays")
    fork.run()
    assert f"[owner/project#{number}]" in fork.facts()[0]


def test_an_answer_links_to_the_watched_projects_file(fork, repo, model):
    fork.run()
    answer = completion({"answer": "A lid was added.", "sources": ["CHANGELOG.md"]})
    model.script("assistant", calls(("read-file", {"path": "CHANGELOG.md"})), answer)
    number = repo.order("ask what changed")
    fork.run()
    assert "https://github.com/up/teapot/blob/HEAD/CHANGELOG.md" in repo.bot_comments(number)[0]


def test_only_what_can_be_done_there_is_offered_or_taken(fork, repo, model):
    fork.run()
    number = repo.order("do close #1")
    model.script("assistant", completion({"answer": "", "proposal": {"change": "close", "number": 1}}))

    fork.run()

    request = model.asked("assistant")[0]
    assert '"enum": ["open_issue"]' in json.dumps(request["response_format"])
    assert "open_pull" not in json.dumps(request)
    assert "repo" not in parameters(request, "read-file")
    assert parameters(request, "read-issue")["repo"]["enum"] == ["up/teapot", "owner/project"]
    assert "which I only read" in repo.bot_comments(number)[0]
    assert repo.bot_issues() == []


@pytest.mark.parametrize("watches_a_private_project", [False, True])
def test_with_no_project_to_read_no_tool_for_code_is_offered(
    bare_fork, watched, repo, model, watches_a_private_project
):
    repo.description = "A background mind."
    if watches_a_private_project:
        watched.private = True
        watched.push_to_main("Brew tea in secret")
        bare_fork.settings("watch: [up/teapot]\n")
    bare_fork.run()
    repo.order("do look it up")
    reads = [("read-file", {"path": "CHANGELOG.md"}), ("read-file", {"path": "CHANGELOG.md", "repo": "up/teapot"})]
    model.script("assistant", calls(*reads), DONE)

    bare_fork.run()

    assert offered(model.asked("assistant")[0]) == ["recall", "read-file", "read-issue", "list-threads", "delegate"]
    for words in ("whistle", "The bot's changes", "A background mind", "Added a lid", "rews tea", "in secret"):
        assert words not in json.dumps(model.requests) + bare_fork.everything()


def test_a_clone_forgets_the_bots_commits_once_it_watches_a_project(mind):
    mind.commit('Revert "Teach the bot to whistle"', THE_BOT)
    assert "whistle" in mind.run().out
    mind.settings("watch: [up/teapot]\n")

    brief = mind.run().out

    assert "whistle" not in brief
    assert "tidy the bot" not in brief
    assert "whistle" not in "".join(path.read_text() for path in mind.base.glob("data/signals/**/*.jsonl"))


def test_an_installed_bot_keeps_its_own_commits_and_names_their_repository(new_bot, watched):
    new_bot.commit('Revert "Paint the shed"')
    new_bot.settings("watch: [up/teapot]\n")
    [line] = [line for line in new_bot.run().out.split("\n") if "Paint the shed" in line]
    assert "owner/project " in line


def test_a_nightly_build_is_not_the_last_release(use, watched, clock):
    for number, tag in enumerate(["v1.0", "nightly"]):
        watched.tags[tag] = watched.push_to_main(f"Build {tag}")
        release = {"id": number, "tag_name": tag, "published_at": clock.tick(), "html_url": watched.web}
        watched.releases.append(release | {"prerelease": tag == "nightly"})

    [listed] = use(("list-merged", {}))

    assert listed.startswith("In up/teapot since v1.0 ")


def test_a_private_copy_still_answers_while_its_project_cannot_be_read(fork, repo, github, model):
    repo.private = True
    fork.run()
    del github.repos["up/teapot"]
    model.script("assistant", DONE)
    repo.order("do look it up")

    assert fork.six6("run", "--live").code == 0
    assert any("Done." in comment["body"] for comment in repo.comments)


def test_a_models_question_names_each_thread_by_its_kind_and_offers_no_duplicate(fork, watched, repo, model, clock):
    watched.merge(watched.open_pull("Pour faster"))
    fork.run()
    watched.open("Tea goes missing")
    model.script("watcher", found(finding("#2 loses tea since #1", "#2", importance=9)), found())
    fork.run("tick")
    assert "tick: issue 2 loses tea since pull request 1" in fork.log()
    clock.advance(days=3)
    fork.run()
    [question] = repo.bot_issues()
    assert question["title"] == "Act on this? issue 2 loses tea since pull request 1"
    assert "/issues/2) yourself** (recommended)" in question["body"]
    assert "Look into it first" in question["body"]
    assert "issues/new" not in question["body"]


def test_why_keeps_the_forks_thread_apart_from_the_projects_of_the_same_number(fork, watched, repo):
    watched.open("The lid rattles")
    fork.run()
    watched.ci("failure", "failure")
    fork.run()
    repo.order("why", 1)
    repo.order("why up/teapot#1", 1)
    fork.run()
    here, there = repo.bot_comments(1)
    assert ("CI on main" in here, "The lid rattles" in here) == (True, False)
    assert ("CI on main" in there, "maintainers' turn" in there) == (False, True)


def test_a_muted_thread_is_named_with_its_repository(fork, repo):
    fork.run()
    number = repo.order("mute #5")
    fork.run()
    assert "I muted up/teapot#" in repo.bot_comments(number)[-1]


@pytest.mark.parametrize(
    ("joint", "worded", "title"),
    [
        (". So", "Answer the report of lost tea?", "Answer the report of lost tea?"),
        (". So", "", "Act on this? The new spout loses tea"),
        (", so", "Why? " * 50, 'Act on this? A finding about issue 1, "Tea goes missing"'),
    ],
)
def test_the_title_of_a_models_question_is_never_cut_off(fork, watched, repo, model, clock, joint, worded, title):
    fork.run()
    watched.open("Tea goes missing")
    summary = f"The new spout loses tea{joint} the next release would spill {'a great deal and ' * 8}then some more."
    model.script("watcher", found(finding(summary, "#1", importance=9)), found())
    model.script("judge", completion({"reason": "It does.", "verdict": "ask", "question": worded}))
    fork.run("tick")
    clock.advance(days=3)
    fork.run()
    [question] = repo.bot_issues()
    assert question["title"] == title
    assert summary in question["body"]
