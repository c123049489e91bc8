"""`six6 delegate`."""

from typing import Annotated

import typer

from six6_bot.agent import subagent
from six6_bot.agent.personas import ROLES, TOOLS
from six6_bot.agent.tools import DELEGATE
from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Live, aside, say
from six6_bot.cli.wiring import Wiring
from six6_bot.modules import Context
from six6_bot.protocol.errors import UsageError
from six6_bot.protocol.findings import Thought
from six6_bot.store.settings_file import nearest
from six6_bot.text.phrases import listing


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
    if not " ".join(goal).strip():
        raise UsageError("There is no goal", 'Give one, as in: six6 delegate "Summarise memory/notes.md"')
    delegation = subagent.Delegation(
        goal=" ".join(goal), tools=tools, persona=persona.lower(), max_turns=max_turns or 0
    )
    helpers = sorted(wiring.personas.keys() - set(ROLES))
    if delegation.persona not in helpers:
        say(subagent.failure(f"there is no persona {persona}").text)
        raise UsageError(f"Did you mean `{nearest(persona, helpers)}`? The personas are {listing(helpers)}")
    digests: list[subagent.Digest] = []

    def work(context: Context) -> list[Thought]:
        if not digests:  # After a lost race only the usage is written again.
            _tell_missing(context, delegation)
            digests.append(context.agent.delegate(delegation, by_hand=True))
        return [Thought(f"{environment.person} sent {delegation.persona} on an errand")] * bool(
            context.agent.budget.lines
        )

    run = wiring.single_step_run(with_tools=True)
    with environment.locked():
        run.only("autoloop", work)
    say(digests[0].text)
    if digests[0].failed:
        raise typer.Exit(1)
    if not digests[0].sources:
        aside("six6: It read nothing, so that is the model's own word.")


def _tell_missing(context: Context, delegation: subagent.Delegation) -> None:
    granted = context.agent.tools_for(delegation)
    for name in delegation.tool_names:
        if name not in TOOLS:
            aside(f"six6: There is no tool `{name}`. Did you mean `{nearest(name, TOOLS)}`?")
        elif name not in granted:
            why = (
                "a subagent cannot delegate"
                if name == DELEGATE
                else "it is not set up, or the persona does not allow it"
            )
            aside(f"six6: `{name}` is left out: {why}.")
