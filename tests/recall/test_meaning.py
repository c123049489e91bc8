"""The extra `meaning`, with the real model. `make` downloads it beforehand, since a test reaches only loopback."""

import functools
import json
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

from six6_bot.protocol.settings import Models
from tests.fakes.deployment import CLEAN, WITH_MEANING, WITHOUT_MEANING, git

pytestmark = pytest.mark.slow

FACT = "The API allows 100 requests a minute for each token"
QUESTION = "is there throttling on calls?"


@functools.cache
def real_onnxruntime():
    """Imports the package past its stand-in, and leaves it where no other test finds it."""
    with mock.patch.object(sys, "path", [path for path in sys.path if path != WITHOUT_MEANING]):
        pytest.importorskip("onnxruntime")
    return sys.modules.pop("onnxruntime")


@pytest.fixture
def meaning(monkeypatch):
    """Gives this test's runs the extra, and returns the folder that holds the model."""
    monkeypatch.setitem(sys.modules, "onnxruntime", real_onnxruntime())
    from huggingface_hub import try_to_load_from_cache

    tokenizer = try_to_load_from_cache(Models().meaning, "tokenizer.json")
    if not tokenizer:
        pytest.skip("The model is not on this machine. `make test` downloads it")
    return Path(tokenizer).parent


def test_without_the_extra_only_words_are_compared_and_nothing_is_said(mind):
    mind.remember(FACT)
    result = mind.six6("recall", QUESTION)
    assert "Nothing found" in result.out
    assert result.err == ""


def test_a_model_that_was_chosen_without_the_extra_is_a_warning(mind):
    mind.settings("models: {meaning: on}")
    mind.remember(FACT)
    result = mind.six6("recall", "token")
    assert FACT in result.out
    assert "pip install '.[meaning]'" in result.err


@pytest.mark.usefixtures("meaning")
def test_facts_notes_and_seeds_are_found_in_other_words(mind):
    mind.remember(FACT)
    mind.six6("note", "I lent my drill to the neighbour")
    mind.six6("idea", "Dark mode for the dashboard")
    assert FACT in mind.recall(QUESTION)[0]
    assert "drill" in mind.recall("who borrowed the power tool?")[0]
    assert "Dark mode" in mind.recall("a black theme")[0]
    assert FACT in mind.six6("ask", QUESTION).out


@pytest.mark.usefixtures("meaning")
def test_a_decision_is_found_in_other_words_and_no_vector_is_committed(bot, repo):
    repo.comment(bot.asked(), "/six6 reject The runners are out of disk space")
    bot.run()
    number = repo.order("ask what happened when the machines had no storage left?")
    bot.run()
    assert "out of disk space" in repo.bot_comments(number)[0]
    assert "out of disk space" in bot.recall("machines had no storage left")[0]
    assert not [name for name in bot.remote.head.files if "sqlite" in name]


@pytest.mark.usefixtures("meaning")
def test_the_words_themselves_come_first(mind):
    mind.remember("Throttling is off in the tests")
    mind.remember(FACT)
    assert mind.recall("throttling")[0] == "Throttling is off in the tests"


@pytest.mark.usefixtures("meaning")
def test_the_present_is_preferred_and_other_languages_are_left_to_their_words(mind):
    mind.note("2025-06-01", "My editor is Vim")
    mind.note("2026-03-01", "Moved my editor over to Helix", "办公室里有一只猫", "今天给银行打电话")
    assert mind.recall("which editor do I use now?")[0] == "Moved my editor over to Helix"
    assert mind.recall("猫") == ["办公室里有一只猫"]
    assert mind.recall("?!") == []


@pytest.mark.usefixtures("meaning")
def test_a_forgotten_fact_leaves_the_cache(mind):
    fact_id = mind.remember(FACT)
    mind.remember("The shed is green")
    assert FACT in mind.recall(QUESTION)
    mind.six6("forget", fact_id)
    assert FACT not in mind.recall(QUESTION)
    assert not [file for file in mind.base.glob(".cache/recall*") if FACT.encode() in file.read_bytes()]


@pytest.mark.usefixtures("meaning")
@pytest.mark.parametrize(
    ("idea", "note", "maturity"),
    [
        ("Start a vegetable garden", "Would love to grow my own tomatoes and lettuce", 60),
        ("Start a vegetable garden", "Mended the garden gate", 50),
        ("Start a vegetable garden", "Called the bank", 50),
        ("Einen Gemüsegarten anlegen", "Heute die Bank angerufen", 50),
        ("开始种菜", "今天给银行打电话", 50),
    ],
)
def test_a_note_in_other_words_waters_its_idea_and_no_other_does(mind, clock, idea, note, maturity):
    mind.six6("idea", idea)
    clock.advance(days=1)
    mind.six6("note", note)
    assert mind.seeds()[0]["maturity"] == maturity


def test_the_model_can_come_from_a_folder_or_be_switched_off(mind, meaning):
    mind.remember(FACT)
    (mind.checkout / "embedder").symlink_to(meaning)
    mind.settings("models: {meaning: embedder}")
    assert mind.recall(QUESTION) == [FACT]
    mind.settings("models: {meaning: off}")
    assert mind.recall(QUESTION) == []


@pytest.mark.usefixtures("meaning")
@pytest.mark.parametrize("folder", ["./missing", "damaged"])
def test_a_model_that_cannot_be_loaded_is_a_warning_and_the_words_go_on(mind, clock, folder):
    mind.commit("Add a model", {"damaged/tokenizer.json": "{", "damaged/onnx/model_quantized.onnx": "no model"})
    mind.settings(json.dumps({"models": {"meaning": folder}}))
    mind.remember(FACT)
    result = mind.six6("recall", "token")
    assert FACT in result.out
    assert "set `models.meaning` to a folder" in result.err

    mind.six6("idea", "Start a vegetable garden")
    mind.note("2026-03-03", "Called the bank")
    clock.advance(days=2)
    assert "Only words were compared" in mind.run().out


def in_a_process(mind, *arguments, **variables):
    environment = CLEAN | WITH_MEANING | {"SIX6_NOW": mind.clock.tick(), "PYTHONPROFILEIMPORTTIME": "1"} | variables
    command = [sys.executable, "-m", "six6_bot", *arguments]
    return subprocess.run(command, cwd=mind.checkout, env=environment, capture_output=True, text=True, check=True)


@pytest.mark.slow
@pytest.mark.usefixtures("meaning")
def test_a_hub_that_has_no_such_model_is_a_warning(mind, site, tmp_path):
    mind.remember(FACT)
    done = in_a_process(mind, "recall", "token", HF_ENDPOINT=site.url, HF_HUB_CACHE=str(tmp_path / "empty"))
    assert FACT in done.stdout
    assert "could not be loaded" in done.stderr


@pytest.mark.slow
@pytest.mark.usefixtures("meaning")
def test_an_idle_run_loads_nothing(mind):
    mind.six6("idea", "Start a vegetable garden")
    mind.six6("note", "Called the bank")
    assert "onnxruntime" not in in_a_process(mind, "run").stderr
    assert "onnxruntime" in in_a_process(mind, "recall", "money").stderr
    assert git(mind.checkout, "status", "--porcelain") == ""
