"""Bytes become text however a file was saved, and a rewrite loses none of them."""

import codecs
from datetime import UTC, datetime

import pytest

from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.memory import Fact
from six6_bot.protocol.ports import Download
from six6_bot.store.disk import Store
from six6_bot.store.encoding import decode
from six6_bot.store.files import INBOX, MEMORY
from six6_bot.store.memory_file import MemoryFile

NOW = datetime(2026, 3, 1, tzinfo=UTC)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(encoding, mark, line_end):
    text = "# Café\n日本語 🙂\n"
    assert decode((mark + text.replace("\n", line_end)).encode(encoding)) == text


def test_a_file_whose_start_was_zeroed_keeps_its_intact_lines(tmp_path):
    store = Store(tmp_path)
    store.write(INBOX.name, b'\0\0\0\0\0\0"}\n{"type": "idea"}\n')
    assert [task.type for task in INBOX.load(store)] == ["idea"]


@pytest.mark.parametrize(
    ("saved", "rewritten"),
    [
        (codecs.BOM_UTF8 + b"# Mine\r\n", codecs.BOM_UTF8 + b"# Mine\r\n\r\n## Notes\r\n"),
        ("# Café\r\n".encode("utf-16"), "# Café\r\n\r\n## Notes\r\n".encode()),
        ("# Café\n".encode("utf-16-be"), "# Café\n\n## Notes\n".encode()),
        (b"# Mine\rText\r", b"# Mine\nText\n\n## Notes\n"),
        (codecs.BOM_UTF8, b"# Memory\n\n## Notes\n"),
    ],
)
def test_the_memory_page_is_rewritten_as_utf_8_with_what_a_person_wrote(tmp_path, saved, rewritten):
    store = Store(tmp_path)
    store.write(MEMORY, saved)
    evidence = Evidence(id="e", subject="e", label="e", at=NOW)
    page = MemoryFile(store, UTC, NOW)
    page.add(Fact(id="fact-00000000", kind="note", text="Tea", by="me", at=NOW, evidence=[evidence]), NOW.date())
    page.save(limit=10_000)
    assert store.read_bytes(MEMORY).startswith(rewritten)


@pytest.mark.parametrize(
    ("media_type", "page", "encoding"),
    [
        ("text/plain", "Café", "utf-8"),
        ("text/plain", "Café", "utf-8-sig"),
        ("text/plain", "Café", "utf-16"),
        ("text/plain; charset=ISO-8859-1", "Café", "latin-1"),
        ('text/plain; charset="shift_jis"', "日本語", "shift_jis"),
        ("text/plain; charset=nonsense", "Café", "utf-8"),
        ("text/plain; charset=base64", "Café", "utf-8"),
        ("text/html", '<meta charset="windows-1251">Привет', "cp1251"),
        ("text/html; charset=utf-8", '<meta charset="windows-1251">Привет', "utf-8"),
        ("application/xml", '<?xml version="1.0" encoding="ISO-8859-1"?><a>Café</a>', "latin-1"),
    ],
)
def test_a_web_page_is_read_in_the_charset_that_is_declared(media_type, page, encoding):
    assert Download("", media_type, page.encode(encoding), whole=True).text == page


def test_a_web_page_that_was_cut_inside_a_character_is_still_read():
    assert Download("", "text/plain", "Café".encode()[:-1], whole=False).text == "Caf\ufffd"
