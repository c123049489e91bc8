"""Personas: Markdown prompts with front matter, bundled or the user's own."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import frontmatter
import yaml
from pydantic import ValidationError

from six6_bot.protocol.base import causes
from six6_bot.protocol.errors import UsageError
from six6_bot.protocol.settings import Positive, Section
from six6_bot.store.bundled import bundled
from six6_bot.store.disk import decode
from six6_bot.store.settings_file import nearest

OWN_PERSONAS = ".github/six6/personas"


class Persona(Section):
    prompt: str
    description: str = ""
    tier: Literal["cheap", "strong"] = "cheap"
    max_output_tokens: Positive = 1000

    def instructions(self, values: Mapping[str, str]) -> str:
        """Fills the placeholders in one pass, so a value cannot bring in a placeholder of its own."""
        return re.sub(r"\{\{ ?([A-Z_]+) ?\}\}", lambda found: values.get(found[1], found[0]), self.prompt)


def load_personas(checkout: Path) -> dict[str, Persona]:
    paths = [*sorted(bundled("prompts").glob("*.md")), *sorted((checkout / OWN_PERSONAS).glob("*.md"))]
    return {path.stem.lower(): _load(path) for path in paths if path.stem.lower() != "readme"}


def _load(path: Path) -> Persona:
    try:
        fields, prompt = frontmatter.parse(decode(path.read_bytes()))
    except yaml.YAMLError as error:
        raise UsageError(f"{path}: the front matter is not valid YAML: {getattr(error, 'problem', error)}") from None
    known = set(Persona.model_fields) - {"prompt"}
    for key in map(str, fields):
        if key not in known:
            raise UsageError(f"{path}: unknown key `{key}`. Did you mean `{nearest(key, sorted(known))}`?")
    if not prompt.strip():
        raise UsageError(f"{path}: the persona has no prompt", "Write it below the front matter, or delete the file.")
    try:
        return Persona.model_validate({**fields, "prompt": prompt})
    except ValidationError as error:
        raise UsageError(f"{path}: {causes(error)}") from None
