"""`six6 delegate`."""

from typing import Annotated

import typer

from six6_bot.agent import subagent
from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Live
from six6_bot.cli.output import print_message, print_text
from six6_bot.cli.wiring import Wiring
from six6_bot.protocol import jobs
from six6_bot.protocol.errors import UsageError
from six6_bot.runtime.manual_delegation import ManualDelegation, check_persona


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
    try:
        check_persona(persona, wiring.personas)
    except UsageError:
        # A script reads the digest from standard output, so this failure has one too.
        print_text(subagent.failure(f"there is no persona {persona}").text)
        raise
    delegation = subagent.Delegation(goal=goal_text, tools=tools, persona=persona.lower(), max_turns=max_turns or 0)
    task = ManualDelegation(delegation, environment.user_name, warn=print_message)
    digest = wiring.run_step(jobs.AUTOLOOP, task.step, with_tools=True)
    print_text(digest.text)
    if digest.failed:
        raise typer.Exit(1)
    if not digest.sources:
        print_message("It read nothing, so that is the model's own word.")
