"""How reports are read: how severe one is, and which others it resembles or duplicates."""

import pytest

from six6_bot.threads.severity import severity_of
from six6_bot.threads.similarity import SimilarityIndex
from tests.threads.stories import thread_of


def severity_kind(item):
    """Returns what makes a report severe, or None if nothing does."""
    severity = severity_of(item)
    return None if severity is None else severity.kind


@pytest.mark.parametrize(
    ("title", "body", "kind"),
    [
        ("App crashes on start", "", "a crash"),
        ("Exits on start", "thread 'main' panicked at src/main.rs", "a crash"),
        ("Export is broken since 2.0", "", "a regression"),
        ("Slow export", "I bisected it to abc123", "a regression"),
        ("Slow export", "It began after commit 4f2a9c1, I think", "a regression"),
        ("Slow export", "Commit 4f2a9c1 broke it", "a regression"),
        ("Slow export", "It gives up after 1000000 rows. I found nothing on Stack Overflow, and cannot bisect.", None),
        ("Data loss on save", "", "lost data"),
        ("SQL injection in search", "", "a vulnerability"),
        ("Hangs, but does not crash", "This is not a regression.", None),
        ("Add a regression test for export", "", None),
        ("docs: explain crash dumps", "", None),
        ("Nicer colours", "So that my eyes do not crash.", None),
    ],
)
def test_severity_is_read_from_the_title_and_the_body(title, body, kind):
    assert severity_kind(thread_of("issue", [], title=title, body=body)) == kind


@pytest.mark.parametrize(
    ("comment", "kind"),
    [
        ("git bisect points at the new parser", "a regression"),
        ("==1==ERROR: AddressSanitizer: heap-use-after-free", "a crash"),
        ("Unrelated, but my other editor has a segfault", None),
    ],
)
def test_a_report_can_turn_out_severe_later(comment, kind):
    assert severity_of(thread_of("issue", [], title="Odd export")) is None
    assert severity_kind(thread_of("issue", [f"bob says {comment}"], title="Odd export")) == kind


@pytest.mark.parametrize(
    ("body", "original"),
    [
        ("Duplicate of #12", 12),
        ("Closing, dup of https://github.com/made-up/teapot/issues/12", 12),
        ("This is not a duplicate of #12", None),
        ("Duplicate of other/repo#12", None),
        ("> Duplicate of #12\n\nI disagree", None),
    ],
)
def test_only_a_comment_that_declares_a_duplicate_in_this_repository_names_an_original(body, original):
    assert thread_of("issue", [f"lead says {body}"]).original == (original or 0)


@pytest.mark.parametrize(
    ("wanted", "other", "query"),
    [
        ("Resizing windows fails", "Colours are dull", 'window "resize" OR (NEAR'),
        ("保存文件时程序崩溃", "颜色太暗", "程序在保存时崩溃"),
        ("Fault in steep_timer_reset", "Fault in pouring", "the steep timer has a fault"),
    ],
)
def test_similar_text_is_found_across_inflections_scripts_and_names(wanted, other, query):
    index = SimilarityIndex()
    index.add([("other", other, ""), ("wanted", wanted, ""), ("query", query, "")])
    best_key, _score = next(index.similar("query"))
    assert best_key == "wanted"


def test_an_edited_text_is_found_by_its_new_words_and_not_by_its_old():
    index = SimilarityIndex()
    index.add([("edited", "The lid squeaks", ""), ("lid", "A lid squeaks", ""), ("spout", "A spout drips", "")])
    index.add([("edited", "The spout drips", "")])
    index.add([("another", "My lid squeaks", "")])
    assert [key for key, _score in index.similar("lid")] == ["another"]
    assert [key for key, _score in index.similar("spout")] == ["edited"]
