"""`doctor` tells a good key from a bad one at every provider, without a model call."""

import pytest

from six6_bot.agent.model import Endpoint
from six6_bot.setup.preflight import check_endpoint
from six6_bot.sources.http import Http
from tests.fakes.providers import Anthropic


@pytest.fixture
def anthropic():
    server = Anthropic()
    yield server
    server.stop()


def test_a_good_anthropic_key_passes(mind, anthropic):
    result = mind.run("doctor", **anthropic.variables)
    assert "The endpoint of scripted answers." in result.out
    assert anthropic.requests == []


def test_a_bad_anthropic_key_is_refused(mind, anthropic):
    result = mind.run("doctor", code=1, **anthropic.variables | {"LLM_API_KEY": "a-wrong-key"})
    assert "refused the key" in result.out


def test_a_list_that_needs_no_key_does_not_vouch_for_a_refused_one():
    def probe(_url, headers):
        return (401, b"") if "Authorization" in headers else (200, b'{"data": []}')

    assert check_endpoint(Endpoint("http://127.0.0.1/v1", "small", "k"), probe).level == "error"


def test_the_key_follows_no_redirect(site, other_site):
    site.pages["/models"] = lambda: (
        (401, b"", {}) if len(site.requests) == 1 else (307, b"", {"Location": other_site.url})
    )
    check_endpoint(Endpoint(site.url, "small", "k"), Http().probe)
    assert len(site.requests) == 2
    assert other_site.requests == []


def test_an_outage_is_not_taken_for_an_answer():
    notice = check_endpoint(Endpoint("http://127.0.0.1/v1", "small", "k"), lambda _url, _headers: (503, b""))
    assert notice.level == "warn"
    assert "503" in notice.message
