"""Makes the tests quicker by sparing them work that none of them is about. Nothing here changes the product's code."""

import gc
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import yaml

from six6_bot.store.branch.git import Git
from tests.fakes.deployment import CLEAN

ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000
QUESTIONS_ON_THE_CHECKOUT = [("rev-parse", "--show-toplevel"), ("remote", "get-url", "origin")]


@contextmanager
def applied():
    """Applies every shortcut to this process."""
    with (
        _no_flushing(),
        _no_certificates(),
        _no_netrc(),
        _no_back_off(),
        _yaml_parsed_once(),
        _checkout_located_once(),
        _rare_garbage_collection(),
    ):
        yield


@contextmanager
def _no_flushing():
    """Stops Python and git from waiting for the disk. That only guards against a power cut, which no test has."""
    git_config = Path(__file__).with_name("gitconfig")
    with mock.patch("os.fsync", _do_nothing), mock.patch.dict(CLEAN, GIT_CONFIG_GLOBAL=str(git_config)):
        yield


def _no_certificates():
    """Stops each model call from loading the root certificates, which takes 30 ms. The fakes speak plain HTTP."""
    return mock.patch("ssl.SSLContext.load_verify_locations", _do_nothing)


def _no_netrc():
    """Stops each request to GitHub from searching the developer's home folder for a password."""
    return mock.patch("requests.sessions.get_netrc_auth", _do_nothing)


@contextmanager
def _no_back_off():
    """Repeats a failed HTTP request at once. It is repeated just as often."""
    no_waits = mock.patch("six6_bot.agent.caller._WAITS_IN_SECONDS", (0, 0))
    with mock.patch("urllib3.util.Retry.get_backoff_time", lambda _retry: 0), no_waits:
        yield


def _yaml_parsed_once():
    """Remembers the events of each YAML text that parsed, because every run checks the same bundled prompts."""
    parse = yaml.parse
    known_events = {}

    def parse_once(text, Loader):
        if (text, Loader) in known_events:
            yield from known_events[text, Loader]
            return
        events = []
        for event in parse(text, Loader=Loader):
            events.append(event)
            yield event
        known_events[text, Loader] = events

    return mock.patch("yaml.parse", parse_once)


def _checkout_located_once():
    """Remembers a checkout's root and remote, for which every run starts git twice, until its git settings change."""
    ask = Git.ask
    answers = {}

    def ask_once(git, *arguments):
        config = git.folder / ".git/config"
        if arguments not in QUESTIONS_ON_THE_CHECKOUT or not config.is_file():
            return ask(git, *arguments)
        key = (git.folder, arguments, config.read_bytes(), git.environment.get("PATH"))
        if key not in answers:
            answers[key] = ask(git, *arguments)
        return answers[key]

    return mock.patch.object(Git, "ask", ask_once)


@contextmanager
def _rare_garbage_collection():
    """Keeps the garbage collector from walking through all the imported libraries again and again."""
    thresholds = gc.get_threshold()
    gc.freeze()
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    yield
    gc.set_threshold(*thresholds)


def _do_nothing(*_arguments, **_options):
    pass
