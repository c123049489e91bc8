"""Personas: Markdown prompts with front matter, bundled or the user's own, and the tutorial's JSON configs."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import frontmatter
import yaml
from frontmatter.default_handlers import YAMLHandler
from pydantic import BeforeValidator, ValidationError

from six6_bot.protocol.base import Word, describe_errors
from six6_bot.protocol.errors import UsageError
from six6_bot.protocol.settings import ModelChoice, Positive, listed
from six6_bot.store.bundled import bundled
from six6_bot.store.config_files import check_yaml_size, read_config
from six6_bot.store.settings_file import nearest
from six6_bot.text.redact import redact

OWN_PERSONAS = ".github/six6/personas"
ROLES = ("watcher", "librarian", "oracle", "dreamer", "judge", "assistant", "meditation", "daydream")
"""The personas that modules ask. Any other is a subagent."""
TOOLS = ("recall", "read-file", "read-issue", "job-log", "commit-diff", "search", "web-fetch", "delegate")

_HOLDS_A_KEY = re.compile(r"(?i)(?:^|[_-]|api)(?:key|token|secret|password|authorization)$")
_FROM_JSON = ("model", "base_url", "api_key_env", "max_output_tokens", "temperature", "wire", "max_turns", "tier")


class Persona(ModelChoice):
    """The fields of a model's choice give it an endpoint of its own."""

    prompt: str
    description: str = ""
    tier: Annotated[Literal["cheap", "strong"], Word] = "cheap"
    max_output_tokens: Positive = 1000
    tools: Annotated[list[str] | None, BeforeValidator(listed)] = []
    """Nothing, in a JSON config that names none, leaves the choice to the parent."""
    wire: Annotated[Literal["native", "sexp"], Word] = "native"
    max_turns: Positive | None = None

    def instructions(self, values: Mapping[str, str]) -> str:
        """Fills the placeholders in one pass, so a value cannot bring in a placeholder of its own."""
        return re.sub(r"\{\{ ?([A-Z_]+) ?\}\}", lambda found: values.get(found[1], found[0]), self.prompt)


def load_personas(checkout: Path) -> dict[str, Persona]:
    folder = checkout / OWN_PERSONAS
    own = sorted(path for path in folder.glob("*") if path.is_file())
    configs = {path: _config(path) for path in own if path.suffix.lower() == ".json"}
    prompts = {folder / config["persona_file"] for config in configs.values()}
    written = [path for path in own if path.suffix.lower() == ".md" and path not in prompts]
    for path in written:
        if any(path.stem.lower() == config.stem.lower() for config in configs):
            raise UsageError(f"{path}: a JSON config has the same name", "Keep one of the two.")
    paths = [*sorted(bundled("prompts").glob("*.md")), *written]
    personas = {path.stem.lower(): _from_markdown(path) for path in paths if path.stem.lower() != "readme"}
    return personas | {path.stem.lower(): _from_config(path, config) for path, config in configs.items()}


def _from_markdown(path: Path) -> Persona:
    text, handler = read_config(path, path).lstrip(), YAMLHandler()
    try:
        if handler.detect(text):
            check_yaml_size(handler.split(text)[0], path)
        written, prompt = frontmatter.parse(text)
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", error)
        raise UsageError(
            f"{path}:{mark.line + 1 if mark else 1}: the front matter is not valid YAML: {problem}"
        ) from None
    except ValueError as error:
        raise UsageError(
            f"{path}:1: the front matter cannot be read ({error})", "It must end with a line of ---."
        ) from None
    fields = {str(key).lower(): value for key, value in written.items()}
    _refuse_keys(path, fields)
    known = set(Persona.model_fields) - {"prompt"}
    for key in map(str, fields):
        if key not in known:
            raise UsageError(f"{_place(path, key)}: unknown key `{key}`. Did you mean `{nearest(key, sorted(known))}`?")
    persona = _validated(path, {**fields, "prompt": prompt})
    for tool in persona.tools or []:
        if tool not in TOOLS:
            raise UsageError(f"{_place(path, 'tools')}: unknown tool `{tool}`. Did you mean `{nearest(tool, TOOLS)}`?")
    return persona


def _config(path: Path) -> dict[str, Any]:
    try:
        config = json.loads(read_config(path, path))
    except (ValueError, RecursionError) as error:
        raise UsageError(
            f"{path}:{getattr(error, 'lineno', 1)}: this is not valid JSON: {getattr(error, 'msg', '')}"
        ) from None
    _refuse_keys(path, config)
    for key in ("persona_file", "model", "api_key_env"):
        if not isinstance(config, dict) or not isinstance(config.get(key), str):
            raise UsageError(f"{path}: `{key}` is missing", "A config needs `persona_file`, `model` and `api_key_env`.")
    return dict(config)


def _from_config(path: Path, config: dict[str, Any]) -> Persona:
    """Keys and tools that only the other program knows are passed over, so that its files work unchanged."""
    prompt = (path.parent / config["persona_file"]).resolve()
    if not prompt.is_relative_to(path.parent.resolve()) or not prompt.is_file():
        raise UsageError(f"{path}: `persona_file` is not a file in this folder", "Put the prompt beside the config.")
    fields = {key: config[key] for key in _FROM_JSON if config.get(key) not in (None, "")}
    if "base_url" not in fields:
        # There it is a free label, such as "Ollama-local".
        fields["provider"] = re.split(r"[^a-z]", str(config.get("provider")).lower())[0]
    given = {"prompt": read_config(prompt, prompt).strip(), "description": str(config.get("notes") or "")[:200]}
    defaults = {"wire": "sexp", "max_output_tokens": 1500, "tools": config.get("default_tool_subset")}
    return _validated(path, defaults | fields | given)


def _validated(path: Path, fields: dict[str, Any]) -> Persona:
    if not fields["prompt"].strip():
        raise UsageError(f"{path}: the persona has no prompt", "Write one, or delete the file.")
    try:
        persona = Persona.model_validate(fields)
    except ValidationError as error:
        raise UsageError(f"{_place(path, error.errors()[0]['loc'][0])}: {describe_errors(error)}") from None
    if (persona.base_url or persona.provider) and not persona.api_key_env:
        raise UsageError(f"{path}: an endpoint of its own needs `api_key_env`", "Name the variable that holds its key.")
    return persona


def _place(path: Path, key: object) -> str:
    """The file, with the line that sets this key."""
    text = read_config(path, path)
    found = re.search(rf"""(?i)(?<![\w-]){re.escape(str(key))}["']?\s*:""", text)
    line = text.count("\n", 0, found.start()) + 1 if found else 1
    return f"{path}:{line}"


def _refuse_keys(path: Path, fields: object) -> None:
    """These files are committed. The message names the place, and never the value."""
    for key, value in fields.items() if isinstance(fields, dict) else []:
        _refuse_keys(path, value)
        text = "" if isinstance(value, dict) or not value else str(value)
        if text and (
            _HOLDS_A_KEY.search(str(key)) or redact(text, known=False) != text or re.search(r"[?&]\w*key=", text)
        ):
            remedy = "Revoke it, keep the new one in a secret, and name that secret's variable in `api_key_env`."
            raise UsageError(f"{path}: `{key}` holds a key, and a key must not be in a file", remedy)
