"""`six6 replay --estimate` counts only the models that are set."""

import runpy
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.fakes.deployment import six6
from tests.fakes.model import KEY

DEMO = runpy.run_path(str(Path(__file__).parents[2] / "examples/demo.py"))
NOW = datetime(2026, 3, 22, 9, tzinfo=UTC)


@pytest.fixture
def replay(tmp_path):
    """A function that replays the demo's history with these entries under `models`, and returns the JSON."""
    DEMO["write_history"](tmp_path / "history", NOW)
    (tmp_path / ".github").mkdir()

    def run_command(models, *flags):
        (tmp_path / ".github/six6.yml").write_text(f"models: {{{models}}}\n")
        variables = {"SIX6_NOW": NOW.isoformat(), "LLM_API_KEY": KEY}
        return six6(tmp_path, variables, "replay", "history", "--step", "6h", "--json", *flags).json

    return run_command


@pytest.mark.slow
@pytest.mark.parametrize("entry", ["strong", "dreamer"])
def test_one_model_alone_is_estimated_near_what_it_takes(replay, model, entry):
    models = f"{entry}: {{base_url: '{model.url}', model: alone}}"
    estimate = replay(models, "--estimate")
    replay(models)
    assert estimate["model"] == "alone"
    assert 0.5 <= len(model.requests) / estimate["calls"] <= 2


def test_there_is_a_price_only_if_every_model_has_one(replay):
    assert replay("cheap: {provider: openai}", "--estimate")["dollars"] > 0
    assert replay("cheap: {provider: openai}, strong: {provider: groq}", "--estimate")["dollars"] is None


def test_the_users_price_replaces_a_presets(replay):
    models = "cheap: {provider: openai}, prices: {gpt-6-luna: {input: 2, output: 2}}"
    estimate = replay(models, "--estimate")
    tokens = estimate["input_tokens"] + estimate["output_tokens"]
    assert estimate["dollars"] == pytest.approx(2 * tokens / 1_000_000)


def test_with_no_model_it_says_what_one_would_take(replay):
    assert replay("", "--estimate")["calls"] == replay("cheap: {provider: openai}", "--estimate")["calls"]
