"""`six6 delegate`."""

from typing import Annotated

import typer

from six6_bot.agent import subagent
from six6_bot.agent.agent import Agent
from six6_bot.agent.personas import MAIN_PERSONAS, TOOLS
from six6_bot.agent.tools import DELEGATE
from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Live
from six6_bot.cli.output import print_message, print_text
from six6_bot.cli.wiring import Wiring
from six6_bot.modules import Context
from six6_bot.protocol import jobs
from six6_bot.protocol.errors import UsageError
from six6_bot.protocol.findings import Thought
from six6_bot.text.phrases import listing
from six6_bot.text.spelling import nearest


def delegate(
    goal: Annotated[list[str], typer.Argument(help="What to find out.")],
    persona: Annotated[str, typer.Option(metavar="KEY", help="A persona's file name, with no ending.")] = "researcher",
    tools: Annotated[str, typer.Option(metavar="A,B", help="Allow only these of the persona's tools.")] = "",
    max_turns: Annotated[int | None, typer.Option(min=1, help="Default: the persona's, or 8. At most 20.")] = None,
    base_dir: BaseDir = None,
    live: Live = False,
) -> None:
    """Run a subagent, and print its digest."""
    environment = Environment(base_dir, live=live)
    wiring = Wiring(environment)
    goal_text = " ".join(goal)
    if not goal_text.strip():
        raise UsageError("There is no goal", 'Give one, as in: six6 delegate "Summarise memory/notes.md"')
    offered = sorted(set(wiring.personas) - set(MAIN_PERSONAS))
    if persona.lower() not in offered:
        # A script reads the digest from standard output, so this failure has one too.
        print_text(subagent.failure(f"there is no persona {persona}").text)
        raise UsageError(f"Did you mean `{nearest(persona, offered)}`? The personas are {listing(offered)}")
    delegation = subagent.Delegation(goal=goal_text, tools=tools, persona=persona.lower(), max_turns=max_turns or 0)
    answer = None

    def step(context: Context) -> tuple[list[Thought], subagent.SubagentAnswer]:
        nonlocal answer
        if answer is None:  # When the step is repeated after a lost race, only the usage is written again.
            _warn_of_missing_tools(context.agent, delegation)
            answer = context.agent.delegate(delegation, by_hand=True)
        thought = Thought(f"{environment.user_name} sent {delegation.persona} on an errand")
        return [thought] if context.agent.budget.usages else [], answer

    digest = wiring.run_step(jobs.AUTOLOOP, step, with_tools=True)
    print_text(digest.text)
    if digest.failed:
        raise typer.Exit(1)
    if not digest.sources:
        print_message("It read nothing, so that is the model's own word.")


def _warn_of_missing_tools(agent: Agent, delegation: subagent.Delegation) -> None:
    """Names each tool that was asked for and that the subagent will not have."""
    granted = agent.tools_for(delegation)
    for name in delegation.tool_names:
        if name in granted:
            continue
        if name not in TOOLS:
            print_message(f"There is no tool `{name}`. Did you mean `{nearest(name, TOOLS)}`?")
        elif name == DELEGATE:
            print_message(f"`{name}` is left out: a subagent cannot delegate.")
        else:
            print_message(f"`{name}` is left out: it is not set up, or the persona does not allow it.")
