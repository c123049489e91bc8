"""Writes the manual's reference tables from the code, so that the two cannot disagree. `make manual` runs it.

A page marks the place of a table with the lines `<!--generated:NAME-->` and `<!--end-->`.
"""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

import typer
import yaml
from pydantic import BaseModel

from six6_bot.actions import VERBS
from six6_bot.cli import application
from six6_bot.protocol.commands import COMMANDS
from six6_bot.protocol.settings import MEMBER_SENSES, MEMBER_SETTINGS, ModelChoice, Settings
from six6_bot.rules import RULES
from six6_bot.text.phrases import listing

DOCS = Path(__file__).parent
ROOT = DOCS.parent
_BLOCK = re.compile(r"(?s)<!--generated:(?P<name>[\w-]+)-->\n.*?<!--end-->")
_SHARED_OPTIONS = ("base_dir", "live", "as_json")
_UNITS = {"d": timedelta(days=1), "h": timedelta(hours=1), "m": timedelta(minutes=1), "s": timedelta(seconds=1)}


def rules() -> str:
    """Lists each rule that can be switched off, by its file's summary and the paragraph that begins "It asks"."""
    rows = []
    for rule in RULES:
        if rule.can_be_disabled:
            summary, *details = _paragraphs_of_file(rule)
            finds = summary.removeprefix(f"The rule `{rule.name}`: ")
            asks = [f"**{detail}**" for detail in details if detail.startswith("It asks")]
            rows.append((f"`{rule.name}`", " ".join([finds[0].upper() + finds[1:], *asks])))
    return _table(("Rule", "Finds"), rows)


def actions() -> str:
    """Names each verb."""
    return listing([f"`{verb.name}`" for verb in VERBS]) + "."


def comment_commands() -> str:
    """Lists what `/six6 help` lists, without its examples, and names the commands that the command line has too."""
    rows = [(_code("/six6", each.name, each.arguments), each.help.partition(", as in ")[0]) for each in COMMANDS]
    twins = listing([f"`{command.name}`" for command in COMMANDS if command.on_command_line])
    return f'{_table(("Comment", "Does"), rows)}\n\n{twins} also work in a terminal, as in `six6 idea "Dark mode"`.'


def command_line() -> str:
    """Lists the commands of `six6 --help`, without the twins of comments, and names those that take `--json`."""
    twins = {command.name for command in COMMANDS if command.on_command_line}
    commands = dict(_leaf_commands(typer.main.get_command(application())))
    rows = [(_usage(name, command), command.help) for name, command in commands.items() if name not in twins]
    with_json = [name for name, command in commands.items() if any(each.name == "as_json" for each in command.params)]
    return f"{_table(('Command', 'Does'), rows)}\n\n{listing([f'`{name}`' for name in with_json])} take `--json`."


def settings() -> str:
    """Writes a settings file that holds every default."""
    return "\n".join(["```yaml", *_setting_lines(Settings()), "```"])


def member_settings() -> str:
    """Names what a fleet's member may set for itself."""
    names = [*sorted(MEMBER_SETTINGS), *(f"senses.{name}" for name in sorted(MEMBER_SENSES))]
    return listing([f"`{name}`" for name in names]) + "."


def permissions() -> str:
    """Lists the permissions of the workflow that `six6 install` writes, each with the comment beside it."""
    workflow = (ROOT / "six6_bot/templates/install/workflow.yml").read_text()
    granted = re.findall(r"(?m)^ +([\w-]+: (?:read|write)) # (.*)", workflow)
    return _table(("Permission", "To"), [(f"`{permission}`", reason) for permission, reason in granted])


BLOCKS: dict[str, Callable[[], str]] = {
    "rules": rules,
    "actions": actions,
    "comment-commands": comment_commands,
    "command-line": command_line,
    "settings": settings,
    "member-settings": member_settings,
    "permissions": permissions,
}


def regenerated(page: str) -> str:
    """Returns a page's text with each marked block written anew."""
    return _BLOCK.sub(lambda block: f"<!--generated:{block['name']}-->\n{BLOCKS[block['name']]()}\n\n<!--end-->", page)


def _table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    head, *body = ("| " + " | ".join(row) + " |" for row in [header, *rows])
    return "\n".join([head, "|---" * len(header) + "|", *body])


def _code(*words: str) -> str:
    return "`" + " ".join(filter(None, words)) + "`"


def _paragraphs_of_file(instance: object) -> list[str]:
    docstring = inspect.getdoc(inspect.getmodule(instance)) or ""
    return [" ".join(paragraph.split()) for paragraph in docstring.split("\n\n")]


def _leaf_commands(group: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from _leaf_commands(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


def _usage(name: str, command: Any) -> str:
    words = []
    for parameter in command.params:
        if parameter.param_type_name == "argument":
            words.append(parameter.metavar or parameter.name.upper())
        elif parameter.name not in _SHARED_OPTIONS:
            words.append(f"[{parameter.opts[0]}]")
    return _code("six6", name, *words)


def _setting_lines(section: BaseModel, indent: str = "") -> Iterator[str]:
    for name, field in type(section).model_fields.items():
        value = getattr(section, name)
        line = f"{indent}{name}: {_as_typed(value)}".rstrip()
        yield f"{line:<26} # {field.description}" if field.description else line
        # A model's keys have no defaults to show, and the page lists them once.
        if isinstance(value, BaseModel) and not isinstance(value, ModelChoice):
            yield from _setting_lines(value, f"{indent}  ")


def _as_typed(value: object) -> str:
    if isinstance(value, BaseModel):
        return ""
    if isinstance(value, timedelta):
        return next(f"{value // length}{unit}" for unit, length in _UNITS.items() if not value % length)
    return yaml.safe_dump(value).splitlines()[0]


if __name__ == "__main__":
    for path in DOCS.glob("*.md"):
        path.write_text(regenerated(path.read_text()))
