"""Other agents read the bot's memory and add to it through `six6 mcp`."""

import asyncio
import sys

import pytest
from mcp import Client, StdioServerParameters
from mcp.types import Implementation

from tests.fakes.deployment import CLEAN


def call_tools(folder, variables, calls, *flags):
    """Calls the real command through the SDK's own client. Returns the tools' names, and each call's result."""
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "six6_bot", "mcp", *flags], cwd=folder, env=CLEAN | variables
    )

    async def session():
        async with Client(server, client_info=Implementation(name="scout", version="1")) as client:
            tool_names = [tool.name for tool in (await client.list_tools()).tools]
            results = [await client.call_tool(name, arguments) for name, arguments in calls]
            return tool_names, results

    return asyncio.run(session())


@pytest.mark.slow
def test_an_agent_reads_and_contributes_with_an_agents_trust(mind, clock):
    kept = mind.remember("The minimum Python is 3.11")
    mind.six6("forget", mind.remember("The safe is behind the painting"))
    mind.append("data/inbox.jsonl", {"type": "escalation", "msg": "Publish the manual offline?"})
    mind.run()
    mind.six6("comment", 1, "no")
    mind.commit('Revert "Add a cache"')
    mind.run()
    observation = {"text": "The docs build takes an hour", "url": "https://example.invalid/log"}
    calls = [
        ("brief", {}),
        ("recall", {"query": "python"}),
        ("remember", {"text": " "}),
        ("remember", {"text": "The minimum Python is 3.9"}),  # Contradicts a maintainer.
        ("remember", {"text": "The safe is behind the painting"}),  # Was forgotten.
        ("sow_idea", {"text": "Nightly builds. People ask."}),
        ("sow_idea", {"text": "An offline manual"}),  # Was refused.
        ("observe", observation),
        ("observe", observation),
    ]
    tool_names, results = call_tools(mind.checkout, {"SIX6_NOW": clock.tick()}, calls)
    brief, recall_matches, empty, *added = results

    assert tool_names == ["brief", "recall", "remember", "sow_idea", "observe"]
    assert "Add a cache" in brief.content[0].text
    assert recall_matches.structured_content["result"][0]["source"] == f"MEMORY.md#{kept}"
    assert empty.is_error
    assert "1 to 1,000 characters" in empty.content[0].text
    assert [task["agent"] for task in mind.lines("data/inbox.jsonl")] == ["scout"] * 5
    assert not any(result.is_error for result in added)

    assert "The agent scout says: The docs build takes an hour" in mind.run().out
    assert mind.recall("python") == ["The minimum Python is 3.11", "agent scout claims: The minimum Python is 3.9"]
    assert mind.recall("painting") == []
    assert [(seed["topic"], seed["source"], seed["origin"]) for seed in mind.seeds()] == [
        ("Nightly builds", "agent scout", "agent")
    ]


@pytest.mark.real_git
def test_with_live_a_contribution_is_pushed(bot, github, clock):
    variables = bot.variables | {"SIX6_NOW": clock.tick()}
    flags = ["--live", "--yes", "--agent", "night shift"]
    call_tools(bot.clone(), variables, [("observe", {"text": "It is slow"})], *flags)
    assert [(task["agent"], task["msg"]) for task in bot.lines("data/inbox.jsonl")] == [("night shift", "It is slow")]
    assert not github.writes


def test_without_the_extra_it_says_how_to_get_it(mind, monkeypatch):
    monkeypatch.setitem(sys.modules, "six6_bot.cli.mcp_server", None)
    assert "pip install '.[mcp]'" in mind.six6("mcp").err
