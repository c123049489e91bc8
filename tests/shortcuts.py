"""Makes the tests quicker by sparing them work that none of them is about. Nothing here changes the product's code."""

import gc
import io
import json
import os
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from subprocess import CompletedProcess
from types import SimpleNamespace
from unittest import mock

from github.Requester import HTTPRequestsConnectionClass
from requests.structures import CaseInsensitiveDict
from requests.utils import requote_uri
from typer.main import get_command

from six6_bot import cli
from six6_bot.agent import client, personas
from six6_bot.store.branch.git import Git
from six6_bot.store.config_files import bundled
from tests.fakes.deployment import CLEAN
from tests.fakes.github import FakeGitHub
from tests.fakes.model import KEY
from tests.fakes.server import HOST, RUNNING

ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000
MEMORY_DISK = Path("/dev/shm")
ROOM_FOR_TEMPORARY_FILES = 2_000_000_000
QUESTIONS_ON_THE_CHECKOUT = (
    "rev-parse --show-toplevel",
    "rev-parse --verify --quiet HEAD",
    "remote get-url origin",
    "for-each-ref ",
    "ls-files -z",
    "log -z ",
    "grep -z ",
)
"""How the git commands begin that every run gives, and whose answers follow from the refs, the index and the config."""


@contextmanager
def applied():
    """Applies every shortcut to this process."""
    collect_garbage_rarely()
    with (
        _no_flushing(),
        _no_certificates(),
        _no_netrc(),
        _no_back_off(),
        _no_examples_from_the_source(),
        _no_socket_to_github(),
        _commands_built_once(),
        _bundled_personas_read_once(),
        _checkout_asked_once(),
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


def _no_examples_from_the_source():
    """Stops Hypothesis from parsing every file for constants to try. Which it found would depend on the order."""
    return mock.patch("hypothesis.internal.conjecture.providers.is_local_module_file", lambda _path: False)


def _no_socket_to_github():
    """Hands PyGithub's requests straight to the fake GitHub.

    A test that gives the fake a fault goes through the socket, so that the real retries meet the fault.
    """
    over_socket = HTTPRequestsConnectionClass.getresponse

    def respond(request):
        server = RUNNING.get(request.port) if request.host == HOST else None
        if not isinstance(server, FakeGitHub) or any(fault.times for fault in server.faults):
            return over_socket(request)
        sent = CaseInsensitiveDict(request.headers)
        status, data, headers = server.exchange(request.verb, requote_uri(request.url), sent, request.input)
        return SimpleNamespace(status=status, getheaders=headers.items, read=data.decode)

    return mock.patch.object(HTTPRequestsConnectionClass, "getresponse", respond)


@contextmanager
def _commands_built_once():
    """Keeps the parser of the command line, which Typer makes anew from the functions' signatures at each call."""
    application_once = mock.patch.object(cli, "application", cache(cli.application))
    with application_once, mock.patch("typer.main.get_command", cache(get_command)):
        yield


def _bundled_personas_read_once():
    """Keeps the bundled personas, which every run reads and checks. A test's own are read each time."""
    read = personas._from_markdown
    read_once = cache(read)
    folder = bundled("prompts")

    def read_unless_known(path):
        return read_once(path) if path.parent == folder else read(path)

    return mock.patch.object(personas, "_from_markdown", read_unless_known)


def _checkout_asked_once():
    """Remembers what git says of a checkout until that changes. Most tests have the same one, in another folder."""
    attempt = Git.attempt
    answers = {}

    def attempt_once(git, *arguments, **options):
        is_question = " ".join(arguments).startswith(QUESTIONS_ON_THE_CHECKOUT) and not any(options.values())
        if not is_question or not (git.folder / ".git/config").is_file():
            return attempt(git, *arguments, **options)
        variables = [pair for pair in git.environment.items() if pair[0].startswith(("GIT_", "PATH", "HOME"))]
        key = (arguments, *variables, *_bookkeeping(f"{git.folder}/.git"))
        if key not in answers:
            answers[key] = git.folder, attempt(git, *arguments)
        folder, first = answers[key]
        output = first.stdout.replace(bytes(folder), bytes(git.folder))
        return CompletedProcess(first.args, first.returncode, output, first.stderr)

    return mock.patch.object(Git, "attempt", attempt_once)


def _bookkeeping(folder):
    """Yields the names and contents in a `.git` folder, without the objects, which never change, and the logs."""
    for entry in os.scandir(folder):
        yield entry.name
        if entry.is_file():
            with io.FileIO(entry) as file:
                yield file.readall()
        elif entry.name not in ("objects", "logs"):
            yield tuple(_bookkeeping(entry))


def no_socket_to(model):
    """Hands the bot's calls straight to this scripted model. Those with another address or key use the real client."""
    over_socket = client._post

    def post(endpoint, request):
        is_running = model in RUNNING.values()
        if not is_running or (endpoint.base_url, endpoint.api_key) != (model.variables["LLM_API_BASE"], KEY):
            return over_socket(endpoint, request)
        fields = client._request_fields(endpoint, request)
        further = fields.pop("extra_body")
        body = json.dumps({"model": endpoint.model, **fields, **further}, ensure_ascii=False).encode()
        status, data, headers = model.exchange("POST", "/v1/chat/completions", {"Authorization": f"Bearer {KEY}"}, body)
        return client._RawResponse(status, CaseInsensitiveDict(headers).get("retry-after", ""), data.decode())

    return mock.patch.object(client, "_post", post)


def collect_garbage_rarely():
    """Keeps the garbage collector from walking again and again through all that exists by now."""
    gc.freeze()
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)


def keep_temporary_files_in_memory():
    """Puts the tests' folders on Linux's memory disk, if that is large and may hold programs. A container's is not."""
    if MEMORY_DISK.is_dir() and os.access(MEMORY_DISK, os.W_OK):
        disk = os.statvfs(MEMORY_DISK)
        if disk.f_bavail * disk.f_frsize > ROOM_FOR_TEMPORARY_FILES and not disk.f_flag & os.ST_NOEXEC:
            os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", str(MEMORY_DISK))


def _do_nothing(*_arguments, **_options):
    pass
