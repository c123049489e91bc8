"""Settings, variables and presets decide which endpoint each persona uses."""

import pytest

from six6_bot.agent.personas import load_personas
from six6_bot.agent.providers import endpoints, presets
from six6_bot.protocol.errors import UsageError
from six6_bot.store.settings_file import parse_settings

VARIABLES = {"LLM_API_BASE": "http://127.0.0.1:1/v1", "LLM_API_KEY": "k", "LLM_MODEL": "small"}


@pytest.fixture
def resolve(tmp_path):
    """A function that returns each persona's endpoint, and the notices, for some settings and variables."""

    def resolve_endpoints(settings, variables):
        return endpoints(load_personas(tmp_path), parse_settings(settings).models, variables)

    return resolve_endpoints


def test_with_nothing_set_there_is_no_endpoint_and_no_notice(resolve):
    by_persona, notices = resolve("", {})
    assert by_persona == {}
    assert notices == []


def test_a_preset_gives_the_address_the_model_and_the_quirks(resolve):
    by_persona, _ = resolve("models:\n  cheap: {provider: deepseek}\n", {"LLM_API_KEY": "k"})
    assert by_persona["watcher"].model == presets()["deepseek"].model
    assert by_persona["watcher"].dialect.response_format == "json_object"
    assert by_persona["judge"] == by_persona["watcher"]


def test_a_known_address_brings_its_preset(resolve):
    by_persona, _ = resolve("", VARIABLES | {"LLM_API_BASE": presets()["openai"].base_url + "/"})
    assert by_persona["watcher"].model == "small"
    assert by_persona["watcher"].dialect.limit_field == "max_completion_tokens"


def test_a_model_name_is_not_carried_to_another_provider(resolve):
    by_persona, _ = resolve(
        "models:\n  strong: {provider: groq, api_key_env: GROQ_KEY}\n", VARIABLES | {"GROQ_KEY": "g"}
    )
    assert by_persona["judge"].model == presets()["groq"].model
    assert by_persona["judge"].api_key == "g"
    assert by_persona["watcher"].model == "small"
    assert by_persona["watcher"].api_key == "k"


def test_a_tier_whose_key_is_missing_says_so_and_borrows_no_other_key(resolve):
    by_persona, notices = resolve("models:\n  strong: {provider: groq, api_key_env: GROQ_KEY}\n", VARIABLES)
    assert "judge" not in by_persona
    assert "Set GROQ_KEY." in str(notices[0])


def test_personas_that_lack_the_same_key_give_one_notice(resolve, tmp_path):
    folder = tmp_path / ".github/six6/personas"
    folder.mkdir(parents=True)
    for name in ("watcher", "oracle"):
        (folder / f"{name}.md").write_text("---\nprovider: groq\napi_key_env: GROQ_KEY\n---\nHi")
    _, notices = resolve("", VARIABLES)
    assert len(notices) == 1


def test_an_unknown_provider_names_the_nearest(resolve):
    with pytest.raises(UsageError, match="Did you mean `openai`"):
        resolve("models:\n  cheap: {provider: opnai}\n", VARIABLES)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("---\nteir: strong\n---\nHi", "Did you mean `tier`"),
        ("---\ntier: [\n---\nHi", "not valid YAML"),
        ("", "no prompt"),
    ],
)
def test_a_bad_persona_is_refused_with_its_cause(tmp_path, text, cause):
    folder = tmp_path / ".github/six6/personas"
    folder.mkdir(parents=True)
    (folder / "watcher.md").write_text(text)
    with pytest.raises(UsageError, match=f"watcher.md.*{cause}"):
        load_personas(tmp_path)
