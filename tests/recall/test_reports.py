from datetime import UTC, datetime

import pytest

from six6_bot.protocol.forge import Comment
from six6_bot.protocol.signals import Signal
from six6_bot.recall.index import Index
from six6_bot.recall.severity import severity_of
from six6_bot.recall.world import Item
from six6_bot.senses.payloads import comment_signal

NOW = datetime(2026, 3, 2, tzinfo=UTC)


@pytest.mark.parametrize(
    ("title", "body", "kind"),
    [
        ("App crashes on start", "", "a crash"),
        ("Exits on start", "thread 'main' panicked at src/main.rs", "a crash"),
        ("Export is broken since 2.0", "", "a regression"),
        ("Slow export", "I bisected it to abc123", "a regression"),
        ("Data loss on save", "", "lost data"),
        ("SQL injection in search", "", "a vulnerability"),
        ("Hangs, but does not crash", "This is not a regression.", None),
        ("Add a regression test for export", "", None),
        ("docs: explain crash dumps", "", None),
        ("Nicer colours", "So that my eyes do not crash.", None),
    ],
)
def test_severity(title, body, kind):
    item = Item("a/b#1")
    item.take(Signal(id="1", kind="issue", at=NOW, repo="a/b", subject="a/b#1", title=title, excerpt=body))
    severity = severity_of(item)
    assert (severity and severity.kind) == kind


@pytest.mark.parametrize(
    ("body", "original"),
    [
        ("Duplicate of #12", 12),
        ("Closing, dup of https://github.com/a/b/issues/12", 12),
        ("This is not a duplicate of #12", None),
        ("Duplicate of other/repo#12", None),
        ("> Duplicate of #12\n\nI disagree", None),
    ],
)
def test_duplicate_comments(body, original):
    comment = Comment(body=body, issue_url="/1", created_at=NOW, updated_at=NOW)
    assert comment_signal("a/b", comment, "member").facts.get("duplicate_of") == original


@pytest.mark.parametrize(
    ("wanted", "other", "query"),
    [
        ("Resizing windows fails", "Colours are dull", 'window "resize" OR (NEAR'),
        ("保存文件时程序崩溃", "颜色太暗", "程序在保存时崩溃"),
        ("Fault in steep_timer_reset", "Fault in pouring", "the steep timer has a fault"),
    ],
)
def test_similar_text_is_found_across_inflections_scripts_and_names(wanted, other, query):
    index = Index()
    index.add([("other", other, ""), ("wanted", wanted, ""), ("query", query, "")])
    assert index.similar("query", lambda _: True)[0][0] == "wanted"
