"""Personas: Markdown prompts with front matter, bundled or the user's own, and subagents' JSON configs."""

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
from six6_bot.protocol.setting_values import listed
from six6_bot.protocol.settings import ModelChoice, Positive
from six6_bot.store.config_files import bundled, check_yaml_size, read_config
from six6_bot.text.redact import redact
from six6_bot.text.spelling import nearest

USER_PERSONAS_FOLDER = ".github/six6/personas"
ASSISTANT = "assistant"
INTERPRETER = "interpreter"
CHOOSER = "chooser"
TALK_PERSONAS = (ASSISTANT, INTERPRETER, CHOOSER)
"""Those that work on what a writer has just said."""
ROUTINE = "routine"
"""The assistant at work on a routine. With a name of its own, its spending and its failures never hold up talk."""
MAIN_PERSONAS = (
    ROUTINE,
    *TALK_PERSONAS, "watcher", "librarian", "oracle", "dreamer", "judge", "meditation", "daydream", "seed-matcher",
    "brief-editor", "backlog-reader", "writer",
)  # fmt: skip
"""The personas that modules ask. Any other is a subagent."""
TOOLS = (
    "recall",
    "read-file",
    "search-files",
    "read-issue",
    "list-threads",
    "list-merged",
    "job-log",
    "commit-diff",
    "search",
    "web-fetch",
    "delegate",
)

_PLACEHOLDER = re.compile(r"\{\{ ?(?P<name>[A-Z_]+) ?\}\}")
_SECRET_FIELD_NAME = re.compile(r"(?i)(?:^|[_-]|api)(?:key|token|secret|password|authorization)$")
_KEY_IN_URL = re.compile(r"[?&]\w*key=")
_REQUIRED_CONFIG_KEYS = ("persona_file", "model", "api_key_env")
_COPIED_CONFIG_KEYS = (ModelChoice.model_fields.keys() - {"provider", "parallel"}) | {"wire", "max_turns", "tier"}
_LONGEST_DESCRIPTION = 200


class Persona(ModelChoice):
    """A prompt with its tools and limits. The fields inherited from ModelChoice can give it an endpoint of its own."""

    prompt: str
    description: str = ""
    tier: Annotated[Literal["cheap", "strong"], Word] = "cheap"
    max_output_tokens: Positive = 1000
    tools: Annotated[list[str] | None, BeforeValidator(listed)] = []
    """None, from a JSON config that names no tools, leaves the choice to the persona that delegates."""
    wire: Annotated[Literal["native", "sexp"], Word] = "native"
    max_turns: Positive | None = None

    def instructions(self, values: Mapping[str, str]) -> str:
        """Returns the prompt with its placeholders filled, in one pass so that a value cannot bring in another."""
        return _PLACEHOLDER.sub(lambda match: values.get(match["name"], match.group()), self.prompt)


def load_personas(checkout: Path) -> dict[str, Persona]:
    """Returns every persona by name. One of the user's replaces a bundled one of the same name."""
    folder = checkout / USER_PERSONAS_FOLDER
    user_files = sorted(path for path in folder.glob("*") if path.is_file())
    configs = {path: _read_json_config(path) for path in user_files if path.suffix.lower() == ".json"}
    prompts_of_configs = {folder / config["persona_file"] for config in configs.values()}
    user_markdown = [path for path in user_files if path.suffix.lower() == ".md" and path not in prompts_of_configs]

    config_names = {path.stem.lower() for path in configs}
    for path in user_markdown:
        if path.stem.lower() in config_names:
            raise UsageError(f"{path}: a JSON config has the same name", "Keep one of the two.")

    personas = {}
    for path in sorted(bundled("prompts").glob("*.md")) + user_markdown:
        if path.stem.lower() != "readme":
            personas[path.stem.lower()] = _from_markdown(path)
    for path, config in configs.items():
        personas[path.stem.lower()] = _from_json_config(path, config)
    personas[ROUTINE] = personas[ASSISTANT]
    return personas


def _from_markdown(path: Path) -> Persona:
    """Returns the persona in a Markdown file. An unknown key or tool is an error."""
    front_matter, prompt = _split_front_matter(path)
    fields = {str(key).lower(): value for key, value in front_matter.items()}
    _refuse_secrets(path, fields)
    known_keys = sorted(set(Persona.model_fields) - {"prompt"})
    for key in fields:
        if key not in known_keys:
            suggestion = nearest(key, known_keys)
            raise UsageError(f"{_location_of(path, key)}: unknown key `{key}`. Did you mean `{suggestion}`?")
    persona = _validated(path, {**fields, "prompt": prompt})
    for tool in persona.tools or []:
        if tool not in TOOLS:
            suggestion = nearest(tool, TOOLS)
            raise UsageError(f"{_location_of(path, 'tools')}: unknown tool `{tool}`. Did you mean `{suggestion}`?")
    return persona


def _split_front_matter(path: Path) -> tuple[dict[str, object], str]:
    """Returns a Markdown file's front matter, and the text below it."""
    text = read_config(path, path).lstrip()
    handler = YAMLHandler()
    try:
        if handler.detect(text) and path.parent != bundled("prompts"):  # The check is slow, and those are ours.
            yaml_text, _ = handler.split(text)
            check_yaml_size(yaml_text, path)
        return frontmatter.parse(text)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line + 1 if mark else 1
        problem = getattr(error, "problem", error)
        raise UsageError(f"{path}:{line}: the front matter is not valid YAML: {problem}") from None
    except ValueError as error:
        message = f"{path}:1: the front matter cannot be read ({error})"
        raise UsageError(message, "It must end with a line of ---.") from None


def _read_json_config(path: Path) -> dict[str, Any]:
    """Returns a JSON config, having checked that it has the required keys and holds no secret."""
    try:
        config = json.loads(read_config(path, path))
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        problem = getattr(error, "msg", "")
        raise UsageError(f"{path}:{line}: this is not valid JSON: {problem}") from None
    _refuse_secrets(path, config)
    for key in _REQUIRED_CONFIG_KEYS:
        if not isinstance(config, dict) or not isinstance(config.get(key), str):
            raise UsageError(f"{path}: `{key}` is missing", "A config needs `persona_file`, `model` and `api_key_env`.")
    return dict(config)


def _from_json_config(path: Path, config: dict[str, Any]) -> Persona:
    """Returns the persona of a JSON config. It may be another program's, so unknown keys and tools are ignored."""
    prompt_file = (path.parent / config["persona_file"]).resolve()
    if not prompt_file.is_relative_to(path.parent.resolve()) or not prompt_file.is_file():
        raise UsageError(f"{path}: `persona_file` is not a file in this folder", "Put the prompt beside the config.")
    fields: dict[str, Any] = {"wire": "sexp", "max_output_tokens": 1500, "tools": config.get("default_tool_subset")}
    for key in _COPIED_CONFIG_KEYS:
        if config.get(key) not in (None, ""):
            fields[key] = config[key]
    if "base_url" not in fields:
        # In such a file `provider` is a free label, such as "Ollama-local". Its first word names the preset.
        label = str(config.get("provider")).lower()
        fields["provider"] = re.split(r"[^a-z]", label)[0]
    fields["prompt"] = read_config(prompt_file, prompt_file).strip()
    fields["description"] = str(config.get("notes") or "")[:_LONGEST_DESCRIPTION]
    return _validated(path, fields)


def _validated(path: Path, fields: dict[str, Any]) -> Persona:
    """Returns the persona with these fields, or raises a UsageError that points into its file."""
    if not fields["prompt"].strip():
        raise UsageError(f"{path}: the persona has no prompt", "Write one, or delete the file.")
    try:
        persona = Persona.model_validate(fields)
    except ValidationError as error:
        first_bad_key = error.errors()[0]["loc"][0]
        raise UsageError(f"{_location_of(path, first_bad_key)}: {describe_errors(error)}") from None
    if (persona.base_url or persona.provider) and not persona.api_key_env:
        raise UsageError(f"{path}: an endpoint of its own needs `api_key_env`", "Name the variable that holds its key.")
    return persona


def _location_of(path: Path, key: object) -> str:
    """Returns `path:line` for the line that sets this key."""
    text = read_config(path, path)
    match = re.search(rf"""(?i)(?<![\w-]){re.escape(str(key))}["']?\s*:""", text)
    line = text.count("\n", 0, match.start() if match else 0) + 1
    return f"{path}:{line}"


def _refuse_secrets(path: Path, fields: object) -> None:
    """Raises if a field holds a secret, since these files are committed. The message never quotes the value."""
    if not isinstance(fields, dict):
        return
    for key, value in fields.items():
        if isinstance(value, dict):
            _refuse_secrets(path, value)
        elif value and _is_secret(str(key), str(value)):
            remedy = "Revoke it, keep the new one in a secret, and name that secret's variable in `api_key_env`."
            raise UsageError(f"{path}: `{key}` holds a key, and a key must not be in a file", remedy)


def _is_secret(field_name: str, value: str) -> bool:
    if _SECRET_FIELD_NAME.search(field_name) or _KEY_IN_URL.search(value):
        return True
    return redact(value, mask_registered=False) != value
