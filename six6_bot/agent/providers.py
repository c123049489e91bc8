"""Works out which endpoint each persona uses, from presets, settings and variables."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from six6_bot.agent.personas import ROLES, Persona
from six6_bot.protocol.errors import Notice, UsageError
from six6_bot.protocol.ledger import Dialect
from six6_bot.protocol.ports import Endpoint
from six6_bot.protocol.settings import ModelChoice, Models
from six6_bot.store.settings_file import SETTINGS_FILE, nearest
from six6_bot.text.phrases import listing
from six6_bot.text.redact import keep_secret

_PERSONAS_CHOICE = set(ModelChoice.model_fields) - {"max_output_tokens"}


class Preset(ModelChoice):
    dialect: Dialect = Dialect()
    prices: dict[str, tuple[float, float]] = {}


@cache
def presets() -> dict[str, Preset]:
    table = tomllib.loads(Path(__file__).with_name("providers.toml").read_text(encoding="utf-8"))
    return {name: Preset.model_validate(fields) for name, fields in table.items()}


def dollars(model: str, input_tokens: int, output_tokens: int) -> float | None:
    price = next((preset.prices[model] for preset in presets().values() if model in preset.prices), None)
    return (price[0] * input_tokens + price[1] * output_tokens) / 1e6 if price else None


def endpoints(
    personas: Mapping[str, Persona], models: Models, variables: Mapping[str, str]
) -> tuple[dict[str, Endpoint], list[Notice]]:
    """The endpoint of each persona that has a complete one, and a notice for each half-made set-up."""
    found: dict[str, Endpoint] = {}
    notices: list[Notice] = []
    for name, persona in personas.items():
        own = getattr(models, name, None)
        tier = models.strong if persona.tier == "strong" else models.cheap
        choices = [own, tier] if isinstance(own, ModelChoice) else [tier]
        chosen = ModelChoice.model_validate(persona.model_dump(include=_PERSONAS_CHOICE))
        if chosen.base_url or chosen.provider:
            # Its own endpoint is all or nothing: what it is shown must not go to another because a key is missing.
            outcome = _resolve(
                [chosen], {name: value for name, value in variables.items() if name == chosen.api_key_env}
            )
            found |= {name: outcome} if isinstance(outcome, Endpoint) else {}
            notices += [outcome] if isinstance(outcome, Notice) and name in ROLES else []
            continue
        choices.insert(len(choices) - 1, chosen)
        outcome = _resolve(choices, variables)
        if outcome is None or isinstance(outcome, Notice):
            # With only the cheap tier set up, it stands in for the strong one.
            outcome = _resolve([*choices, models.cheap], variables)
        if isinstance(outcome, Endpoint):
            found[name] = outcome
        elif outcome and outcome not in notices:
            notices.append(outcome)
    return found, notices


def _resolve(choices: list[ModelChoice], variables: Mapping[str, str]) -> Endpoint | Notice | None:
    """The first choice that sets a field wins, and nothing is inherited across a change of endpoint."""
    given = {name: variables.get(f"LLM_{name}", "").strip() or None for name in ("API_BASE", "MODEL")}
    if given["API_BASE"] and not given["API_BASE"].startswith(("http://", "https://")):
        raise UsageError("LLM_API_BASE is not an address", "Write it like https://api.openai.com/v1.")
    fields: dict[str, Any] = {}
    for choice in [*choices, ModelChoice.model_construct(base_url=given["API_BASE"], model=given["MODEL"])]:
        base_url = (choice.base_url or _preset(choice.provider).base_url or "").rstrip("/")
        if base_url and fields.setdefault("base_url", base_url) != base_url:
            break
        fields = choice.model_dump(exclude_none=True) | fields
    merged = ModelChoice.model_construct(None, **fields)
    preset = _preset(merged.provider or next((n for n, p in presets().items() if p.base_url == merged.base_url), None))
    key_variable = merged.api_key_env or "LLM_API_KEY"
    key, model = variables.get(key_variable, "").strip(), merged.model or preset.model
    keep_secret(key)
    if not (key and model and merged.base_url):
        parts = {"LLM_API_BASE": merged.base_url, "LLM_MODEL": model, key_variable: key}
        missing = [name for name, value in parts.items() if not value]
        half_made = Notice("model set-up", "warn", "The model is only partly set up", f"Set {listing(missing)}.")
        return half_made if len(missing) < len(parts) else None
    return Endpoint(
        merged.base_url,
        model,
        key,
        preset.dialect,
        merged.temperature,
        merged.max_output_tokens or preset.max_output_tokens,
        parallel=(preset.parallel if merged.parallel is None else merged.parallel) is not False,
    )


def _preset(name: str | None) -> Preset:
    if name is None:
        return Preset()
    if name.lower() not in presets():
        raise UsageError(
            f"Unknown provider `{name}` in {SETTINGS_FILE} or a persona. Did you mean `{nearest(name, presets())}`?",
            "For any other, give its `base_url`.",
        )
    return presets()[name.lower()]
