"""Keys of unknown services are masked by their look, and what merely is long stays."""

import random
import string

import pytest

from six6_bot.protocol.outbox import marker
from six6_bot.text.redact import redact

BASE62 = string.ascii_letters + string.digits


def drawn(length, alphabet=BASE62, seed=1):
    """Returns a made-up key. None is written out, since push protection would refuse this file."""
    return "".join(random.Random(seed).choices(alphabet, k=length))


HEX = drawn(64, "0123456789abcdef")


@pytest.mark.parametrize(
    "key",
    [
        drawn(24),
        f"SG.{drawn(22)}.{drawn(43, BASE62 + '-_')}",
        f"{drawn(24)}.{drawn(6, seed=2)}.{drawn(27, seed=3)}",
        f"{drawn(13)}/{drawn(7, seed=2)}/{drawn(18, seed=3)}",
        f"{drawn(3)}8Q~{drawn(34, seed=2)}",
        f"lin_api_{drawn(40)}",
        f"shpat_{HEX[:32]}",
        f"dop_v1_{HEX}",
        f"SK{HEX[:32]}",
        f"{HEX[:32]}-us12",
    ],
    ids=range(10),
)
@pytest.mark.parametrize("around", ["I used {}.", "KEY='{}'", "密钥{}无效", "https://example.org/send?k={}&to=me"])
def test_a_key_is_masked_whole(key, around):
    assert redact(around.format(key)) == around.format("[redacted]")


def test_only_the_random_part_of_an_address_is_masked():
    assert redact(f"https://example.org/reset/{drawn(32)}/confirm") == "https://example.org/reset/[redacted]/confirm"


def test_hardly_any_random_key_gets_through():
    keys = [drawn(32, seed=seed) + "7" for seed in range(1000)]
    assert sum(redact(key) != "[redacted]" for key in keys) <= 3


@pytest.mark.parametrize(
    "text",
    [
        HEX[:40],
        HEX[:40].upper(),
        "123E4567-e89b-12d3-A456-426614174000",
        "AbstractHttp2ConnectionHandlerBuilder",
        "testParseUtf8ToUtf16WithBOM2",
        "X509_STORE_CTX_get0_chainOfTrust",
        "ERR_SSL_TLSV1_ALERT_ProtocolVersion",
        "src/main/java/org/Acme/OAuth2TokenV3Impl.java",
        "/var/folders/kb/g4jdr8294rb53jn01hhtxv880000gn/T/nvim.me/pKkJue/1",
        "Qwen/Qwen3-235B-A22B-Instruct-2507-FP8",
        "meta-llama/Meta-Llama-3.1-8B-Instruct-Q4_K_M",
        "backup-2026-03-02T10-00-00Z.tar.gz",
        f"https://github.com/L3MON4D3/LuaSnip/commit/{HEX[:40]}",
        "https://github.com/L3MON4D3/LuaSnip/issues/12#issuecomment-2757548604",
        "https://github.com/Acme/K8sOps/actions/runs/12345678901/job/34567890123",
        "L3MON4D3/LuaSnip#12:closed:20260302100000",
        f"https://github.com/a/b/security/secret-scanning/unblock-secret/{drawn(27)}",
        marker(HEX[:16]),
        f"fact-{HEX[:8]}",
    ],
)
def test_hashes_names_paths_links_and_the_bots_ids_stay(text):
    assert redact(f"see {text} here") == f"see {text} here"
