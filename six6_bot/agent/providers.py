"""Works out which endpoint each persona uses, from presets, settings and variables."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from six6_bot.agent.ledger import Dialect
from six6_bot.agent.model import Endpoint
from six6_bot.agent.personas import MAIN_PERSONAS, Persona
from six6_bot.protocol.addresses import origin_of
from six6_bot.protocol.errors import Notice, UsageError
from six6_bot.protocol.settings import ModelChoice, Models, Price
from six6_bot.store.settings_file import SETTINGS_FILE
from six6_bot.text.phrases import listing
from six6_bot.text.redact import register_secret
from six6_bot.text.spelling import nearest

# A persona's `max_output_tokens` is left out: it is only the default for an endpoint that sets none.
_ENDPOINT_FIELDS_OF_PERSONA = set(ModelChoice.model_fields) - {"max_output_tokens"}


class Preset(ModelChoice):
    """What `providers.toml` knows about one provider."""

    dialect: Dialect = Dialect()
    prices: dict[str, tuple[float, float]] = {}
    """By model, the dollars for a million input tokens and for a million output tokens."""


@cache
def presets() -> dict[str, Preset]:
    """Returns the bundled presets, by the provider's name."""
    table = tomllib.loads(Path(__file__).with_name("providers.toml").read_text(encoding="utf-8"))
    return {name: Preset.model_validate(fields) for name, fields in table.items()}


def dollars(model: str, input_tokens: int, output_tokens: int, own_prices: Mapping[str, Price]) -> float | None:
    """Returns the cost of these tokens, or None if neither the user nor a preset has a price for the model."""
    prices = {name: price for preset in presets().values() for name, price in preset.prices.items()}
    prices |= {name: (price.input, price.output) for name, price in own_prices.items()}
    if model not in prices:
        return None
    input_price, output_price = prices[model]
    return (input_price * input_tokens + output_price * output_tokens) / 1_000_000


def endpoints(
    personas: Mapping[str, Persona], models: Models, variables: Mapping[str, str]
) -> tuple[dict[str, Endpoint], list[Notice]]:
    """Returns the endpoint of each persona that has a complete one, and a notice for each incomplete set-up."""
    by_persona: dict[str, Endpoint] = {}
    notices: list[Notice] = []
    for name, persona in personas.items():
        if persona.base_url or persona.provider:
            # There is no fallback: what it is shown must not go to another provider because a key is missing.
            only_its_key = {key: value for key, value in variables.items() if key == persona.api_key_env}
            resolved = _resolve([_choice_of(persona)], only_its_key)
            is_worth_a_notice = name in MAIN_PERSONAS
        else:
            resolved = _resolve_from_settings(name, persona, models, variables)
            is_worth_a_notice = True
        if isinstance(resolved, Endpoint):
            by_persona[name] = resolved
        elif isinstance(resolved, Notice) and is_worth_a_notice and resolved not in notices:
            notices.append(resolved)
    return by_persona, notices


def _choice_of(persona: Persona) -> ModelChoice:
    return ModelChoice.model_validate(persona.model_dump(include=_ENDPOINT_FIELDS_OF_PERSONA))


def _resolve_from_settings(
    name: str, persona: Persona, models: Models, variables: Mapping[str, str]
) -> Endpoint | Notice | None:
    """Resolves an endpoint from the setting under the persona's name, then its file, and then its tier."""
    choices = [_choice_of(persona), models.strong if persona.tier == "strong" else models.cheap]
    if isinstance(setting := getattr(models, name, None), ModelChoice):
        choices.insert(0, setting)
    resolved = _resolve(choices, variables)
    if isinstance(resolved, Endpoint):
        return resolved
    # With only the cheap tier set up, it stands in for the strong one.
    return _resolve([*choices, models.cheap], variables)


def _resolve(choices: list[ModelChoice], variables: Mapping[str, str]) -> Endpoint | Notice | None:
    """Returns the endpoint that the choices and variables give, a notice if they give part of one, or else None."""
    merged = _merge([*choices, _choice_from_variables(variables)])
    preset = _preset(merged.provider or _provider_at(merged.base_url))
    key_variable = merged.api_key_env or "LLM_API_KEY"
    key = variables.get(key_variable, "").strip()
    register_secret(key)
    model = merged.model or preset.model
    if not (key and model and merged.base_url):
        return _incomplete_notice({"LLM_API_BASE": merged.base_url, "LLM_MODEL": model, key_variable: key})
    parallel = preset.parallel if merged.parallel is None else merged.parallel
    return Endpoint(
        base_url=merged.base_url,
        model=model,
        api_key=key,
        dialect=preset.dialect.model_copy(update={"extra_body": preset.extra_body or {}}),
        temperature=merged.temperature,
        max_output_tokens=merged.max_output_tokens or preset.max_output_tokens,
        parallel=True if parallel is None else parallel,
        extra_body=merged.extra_body or {},
    )


def _choice_from_variables(variables: Mapping[str, str]) -> ModelChoice:
    base_url = variables.get("LLM_API_BASE", "").strip()
    model = variables.get("LLM_MODEL", "").strip()
    if base_url and not base_url.startswith(("http://", "https://")):
        raise UsageError("LLM_API_BASE is not an address", "Write it like https://api.openai.com/v1.")
    return ModelChoice.model_construct(base_url=base_url or None, model=model or None)


def _merge(choices: list[ModelChoice]) -> ModelChoice:
    """Merges choices. The first that sets a field wins, and nothing is inherited across a change of address."""
    fields: dict[str, Any] = {}
    for choice in choices:
        base_url = (choice.base_url or _preset(choice.provider).base_url or "").rstrip("/")
        if base_url and fields.setdefault("base_url", base_url) != base_url:
            break
        fields = choice.model_dump(exclude_none=True) | fields
    return ModelChoice.model_construct(None, **fields)


def _incomplete_notice(values_by_variable: Mapping[str, str | None]) -> Notice | None:
    """Returns a notice that names the missing variables. With all of them missing, no model was meant to be used."""
    missing = [name for name, value in values_by_variable.items() if not value]
    if len(missing) == len(values_by_variable):
        return None
    return Notice("model set-up", "warn", "The model is only partly set up", f"Set {listing(missing)}.")


def _provider_at(base_url: str | None) -> str | None:
    """Returns the name of the preset at this host, if there is one. Some providers serve more than one path."""
    origin = origin_of(base_url or "")
    for name, preset in presets().items():
        if origin and origin_of(preset.base_url or "") == origin:
            return name
    return None


@cache
def _preset(name: str | None) -> Preset:
    """Returns the preset of this name, or an empty one for no name."""
    if name is None:
        return Preset()
    if name.lower() not in presets():
        raise UsageError(
            f"Unknown provider `{name}` in {SETTINGS_FILE} or a persona. Did you mean `{nearest(name, presets())}`?",
            "For any other, give its `base_url`.",
        )
    return presets()[name.lower()]
