"""An agent that talks to the scripted model through the real client, with no run around it."""

import uuid
from datetime import UTC, datetime, timedelta

import pytest

from six6_bot.agent.agent import Agent
from six6_bot.agent.client import chat
from six6_bot.agent.personas import Persona
from six6_bot.agent.providers import endpoints
from six6_bot.modules.tick.model_threads import ThreadReply
from six6_bot.protocol.ports import Deadline
from six6_bot.protocol.settings import Settings
from six6_bot.store.disk import Store
from six6_bot.store.settings_file import parse_settings
from six6_bot.threads.world import World
from tests.fakes.model import ScriptedModel

PERSONAS = {"watcher": Persona(prompt="You are the Watcher.", tools=["recall"], max_turns=2, max_output_tokens=800)}


class Runs:
    """Asks a Watcher that has one tool. Each question is a run of its own, and all share one store."""

    def __init__(self, model, folder):
        self.model = model
        self.store = Store(folder)
        self.now = datetime(2026, 3, 2, tzinfo=UTC)
        self.variables = model.variables
        self.settings = parse_settings("")
        self.agent = None

    def use(self, fields):
        """Sets the cheap model's fields, given as YAML, with the scripted model's address."""
        self.settings = parse_settings(f"models:\n  cheap: {{base_url: '{self.model.url}/v1', {fields}}}\n")

    def ask(self, *replies, answer_type=ThreadReply, after=timedelta(hours=1), seconds=60):
        """Makes a run, and returns the answer. `model.requests` then holds only this run's requests."""
        self.now += after
        self.model.requests.clear()
        self.model.script("watcher", *replies)
        by_persona, _ = endpoints(PERSONAS, self.settings.models, self.variables)
        self.agent = Agent(chat, PERSONAS, by_persona, self.settings, self.now, uuid.uuid4().hex, Deadline(seconds))
        self.agent.begin_attempt(self.store, self.store.commit, World(self.store, "project", Settings()))
        answer = self.agent.ask("watcher", ["[#1] It hangs"], answer_type)
        self.agent.save_usage(self.store)
        self.store.commit()
        return answer

    @property
    def levels(self):
        """The levels of the latest run's notices, apart from notes for the health file."""
        return [notice.level for notice in self.agent.notices() if notice.level != "note"]


@pytest.fixture
def model():
    """The scripted model, which the tests in this folder reach through the real client and a socket."""
    server = ScriptedModel()
    yield server
    server.stop()


@pytest.fixture
def runs(model, tmp_path):
    return Runs(model, tmp_path)
