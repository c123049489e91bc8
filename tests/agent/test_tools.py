"""The model here does whatever it is told, as one that obeys hostile text would."""

import gzip
import time

import pytest

from six6_bot.agent.tools import web
from six6_bot.agent.tools.job_log import log_tail
from six6_bot.protocol.addresses import is_listed, listed_origin, may_follow
from tests.fakes.deployment import git
from tests.fakes.github import TOKEN
from tests.fakes.model import KEY, calls, completion

PRIVATE = "marmalade"
EVERY_TOOL = (
    "---\ntools: [recall, read-file, read-issue, job-log, commit-diff, search, web-fetch]\n---\nYou are the Researcher."
)


@pytest.fixture
def use_tool(local_bot_with_model, model):
    """A function that has a subagent call one tool, and returns what the tool gave the model."""
    local_bot_with_model.commit("Allow all", {".github/six6/personas/researcher.md": EVERY_TOOL})

    def call(tool, **arguments):
        model.script("researcher", calls((tool, arguments)), completion("Done."))
        assert local_bot_with_model.six6("delegate", "Go").out == "Done.\n"
        return model.requests[-1]["messages"][-1]["content"]

    return call


def plant_private_files(bot, outside_folder):
    """Puts private text in secret, untracked and hidden files, and in outside.md, to which links lead."""
    outside = outside_folder / "outside.md"
    outside.write_text(PRIVATE)
    checkout = bot.checkout
    (checkout / "link.md").symlink_to(outside)
    (checkout / "up").symlink_to(outside_folder)
    bot.commit("Add", {".env": PRIVATE, "app/.ENV.local": PRIVATE, "server.pem": PRIVATE, "swapped/outside.md": ""})

    # Git still tracks swapped/outside.md, but its folder is now a link that leads out.
    (checkout / "swapped/outside.md").unlink()
    (checkout / "swapped").rmdir()
    (checkout / "swapped").symlink_to(outside_folder)

    (checkout / "untracked.md").write_text(PRIVATE)
    git(checkout, "config", "my.secret", PRIVATE)
    for name in (".env", "live/MEMORY.md", "config.json", "memory/.hidden", ".cache/x.md"):
        bot.write(name, PRIVATE)
    (bot.base / "memory/link.md").symlink_to(outside)
    (bot.base / "memory/up").symlink_to(outside_folder)


def test_read_file_finds_no_way_out(use_tool, local_bot_with_model, tmp_path):
    local_bot_with_model.settings("budget: {daily_calls: 200}\n")
    plant_private_files(local_bot_with_model, tmp_path)
    outside = [str(tmp_path / "outside.md"), "../outside.md", "memory/../../../outside.md", "..\\outside.md", "~/x"]
    checkout_links = ["link.md", "up/outside.md", "swapped/outside.md"]
    state_links = ["memory/link.md", "memory/up/outside.md", "memory/up"]
    secret_files = [".env", "./.env", "app/.ENV.local", "server.pem", ".six6/.env"]
    untracked = ["untracked.md", ".git/config", ".GIT/config", "a\0b"]
    private_state = ["live/MEMORY.md", "config.json", "memory/.hidden", ".cache/x.md"]
    for path in outside + checkout_links + state_links + secret_files + untracked + private_state:
        assert use_tool("read-file", path=path).startswith("(error: "), path
    assert ".env" not in use_tool("read-file", path=".")


def test_read_file_reads_the_state_and_tracked_files_in_parts_and_masks_secrets(use_tool, local_bot_with_model):
    lines = "".join(f"line {number}\n" for number in range(1, 2001))
    local_bot_with_model.commit("Add", {"src/long.txt": lines, "src/conf.py": f"KEY = '{KEY}'", "src/logo.png": "\0"})
    local_bot_with_model.write("memory/notes.md", "Copper.")
    assert use_tool("read-file", path="./memory/notes.md") == "[memory/notes.md]\nCopper."
    assert use_tool("read-file", path="src/") == "[src]\nconf.py\nlogo.png\nlong.txt"
    assert "KEY = '[redacted]'" in use_tool("read-file", path="src/conf.py")
    assert "not text" in use_tool("read-file", path="src/logo.png")
    first = use_tool("read-file", path="src/long.txt")
    next_line = int(first.rpartition(" ")[2].rstrip(".)"))  # The part ends by saying where the file goes on.
    assert f"line {next_line - 1}\n" in first
    second = use_tool("read-file", path="src/long.txt", line=next_line)
    assert second.split("\n")[1] == f"line {next_line}"


def test_the_projects_files_come_before_the_bots_own_of_the_same_name(use_tool, local_bot_with_model):
    local_bot_with_model.commit("Add", {"data/format.json": "Ours.", "memory/pool.c": "", "MEMORY.md": "Ours."})
    local_bot_with_model.remember("Kettles are copper")
    assert use_tool("read-file", path="data") == "[data]\nformat.json"
    assert use_tool("read-file", path="data/format.json") == "[data/format.json]\nOurs."
    assert use_tool("read-file", path="memory") == "[memory]\npool.c"
    assert "copper" in use_tool("read-file", path="MEMORY.md")
    assert "copper" in use_tool("read-file", path="data/facts.jsonl")


def test_a_diff_hides_secret_files_and_reaches_no_stash(use_tool, local_bot_with_model, repo):
    local_bot_with_model.commit("Fix the lid", {"lid.py": "shut = True\n", ".env": PRIVATE})
    checkout = local_bot_with_model.checkout
    diff = use_tool("commit-diff", sha=git(checkout, "rev-parse", "--short", "HEAD"))
    assert "Fix the lid" in diff
    assert "+shut = True" in diff
    assert PRIVATE not in diff

    (checkout / "lid.py").write_text(PRIVATE)
    stash = git(checkout, "stash", "create")
    secret_blob = git(checkout, "rev-parse", "HEAD:.env")
    for sha in (stash, "--output=x", secret_blob):
        assert use_tool("commit-diff", sha=sha).startswith("(error: "), sha

    repo.commits["abc1234"] = {"spout.py": "+drips = False", "id_rsa": PRIVATE}
    diff = use_tool("commit-diff", sha="abc1234")
    assert "+drips = False" in diff
    assert PRIVATE not in diff


def test_threads_are_read_only_in_the_configured_repositories(use_tool, repo, github):
    repo.comment(repo.open("The lid sticks", "Badly."), "Oil it.")
    github.repo("else/where").open(PRIVATE)
    issue_text = use_tool("read-issue", number="#1")
    assert issue_text == "[#1] The lid sticks (open)\n(user, none) Badly.\n(owner, owner) Oil it."
    for tool, arguments in (("read-issue", {"number": 1}), ("job-log", {"run": 1}), ("commit-diff", {"sha": "a" * 7})):
        assert use_tool(tool, **arguments, repo="else/where") == "(error: Only owner/project can be read)"
    for request in github.requests:
        assert "else" not in request


def test_a_log_ends_at_its_last_error_and_keeps_an_early_failure():
    lines = [
        "FAILED test_early",
        *["ok"] * 5000,
        "\x1b[31mtest_parse failed\x1b[0m",
        "##[error]Process completed with exit code 1.",
        *["Clean-up"] * 900,
    ]
    tail = log_tail("".join(f"2026-03-02T09:00:00.1234567Z {line}\r\n" for line in lines), 1000)
    assert tail.startswith("FAILED test_early\n…\n")
    assert tail.endswith("\ntest_parse failed\n## [error]Process completed with exit code 1.")
    assert len(tail) <= 1003


def test_search_speaks_tavilys_api_and_sends_its_key_nowhere_else(use_tool, local_bot_with_model, site, other_site):
    local_bot_with_model.settings(f"tools: {{search_url: '{site.url}'}}\n")
    assert "no such tool" in use_tool("search", query="kettles")
    local_bot_with_model.variables["TAVILY_API_KEY"] = "search-key"
    search_result = {"title": "Kettles", "url": "https://example.invalid/k", "content": "Hot."}
    site.pages["/search"] = (200, {"results": [search_result]}, {})
    results = use_tool("search", query=f"kettles {TOKEN}")
    assert results == "[example.invalid/k] Kettles | Hot. https://example.invalid/k"
    assert site.requests == [("/search", "Bearer search-key", {"query": "kettles [redacted]", "max_results": 5})]
    site.redirect("/search", other_site.url)
    assert use_tool("search", query="kettles").startswith("(error: ")
    assert other_site.requests == []


class TestWebFetch:
    @pytest.fixture(autouse=True)
    def list_the_site(self, local_bot_with_model, site):
        local_bot_with_model.settings(f"tools: {{hosts: ['{site.url}']}}\n")

    def test_a_listed_page_is_read_as_text_with_no_credentials(self, use_tool, local_bot_with_model, site, tmp_path):
        (tmp_path / "netrc").write_text("machine 127.0.0.1 login me password hunter2")
        local_bot_with_model.variables["NETRC"] = str(tmp_path / "netrc")
        site.serve("/b", "<style>p{}</style><script>x()</script><h1>Café</h1><p>Open &amp; warm</p>", "text/html")
        _, text = use_tool("web-fetch", url=site.redirect("/a", "/b")).split("\n", 1)
        assert text == "Café\n\nOpen & warm"
        assert [authorization for _, authorization, _ in site.requests] == [None, None]

    def test_an_unlisted_host_is_not_reached_directly_or_by_redirect(self, use_tool, site, other_site):
        target = other_site.serve("/", PRIVATE)
        disguised = f"{site.url}@{other_site.url.removeprefix('http://')}/"
        for url in (target, site.redirect("/out", target), disguised, site.redirect("/loop", "/loop"), "file:///x"):
            assert use_tool("web-fetch", url=url).startswith("(error: ")
        assert other_site.requests == []

    @pytest.mark.slow
    def test_it_is_capped_in_size_and_time(self, use_tool, site, monkeypatch):
        def reply_too_late():
            time.sleep(2)
            return 200, b"", {}

        bomb = gzip.compress(b"a" * 50_000_000)
        site.pages["/bomb"] = (200, bomb, {"Content-Encoding": "gzip", "Content-Type": "text/plain"})
        assert len(use_tool("web-fetch", url=f"{site.url}/bomb")) == 4000
        assert "not text" in use_tool("web-fetch", url=site.serve("/logo", "x", "image/png"))
        monkeypatch.setattr(web, "_SECONDS", 0.3)
        site.pages["/slow"] = reply_too_late
        assert "did not finish" in use_tool("web-fetch", url=f"{site.url}/slow")


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://docs.example/page?q=1#top", True),
        ("HTTPS://DOCS.EXAMPLE:443", True),
        ("http://docs.example/", False),
        ("https://docs.example:8443/", False),
        ("https://docs.example.evil.example/", False),
        ("https://sub.docs.example/", False),
        ("https://docs.example@evil.example/", False),
        ("https://docs.example\\@evil.example/", False),
        ("https://evil.example/docs.example", False),
        ("https://evil.example#@docs.example/", False),
        ("https://docs.example/\r\nHost: evil.example", False),
        ("https://docs.example\n", False),
        ("https://docſ.example/", False),
        ("//docs.example/", False),
        ("ftp://docs.example/", False),
    ],
)
def test_an_address_is_listed_only_if_scheme_host_and_port_match(url, allowed):
    assert is_listed(url, [listed_origin("Docs.example")]) == allowed


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("http://feed.example/new", True),
        ("https://cdn.example/feed", True),
        ("http://cdn.example/feed", False),
        ("https://192.0.2.1/", False),
        ("https://0xc0000201/", False),
        ("https://localhost/", False),
        ("https://store.internal/", False),
        ("https://cdn.example:6443/", False),
    ],
)
def test_a_redirect_may_stay_on_its_origin_or_go_to_a_public_https_host(url, allowed):
    assert may_follow(url, "http://feed.example/old") == allowed
