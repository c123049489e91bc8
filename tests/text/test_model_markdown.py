"""A model's Markdown keeps its structure, and nothing in it is live but the links to its sources."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from six6_bot.protocol.outbox import marker_in
from six6_bot.text.model_markdown import harmless

ISSUE = "https://redirect.github.com/up/teapot/issues/4"
TARGETS = {
    "#4": ISSUE,
    "https://github.com/up/teapot/issues/4": ISSUE,
    "the list of threads": "",
    "a/__init__.py": ISSUE,
}
MARKER = "<!-- six6:0123456789abcdef -->"


@pytest.mark.parametrize(
    "text",
    [
        "## 2.0.0\n\n- **Faster** _steeping_\n  1. Nested\n- [ ] Open\n\n> Quoted",
        "| Pot | Cups |\n|---|--:|\n| `a \\| b` | < 3 |",
        "```python\n@cache\ndef f() -> List[int]:\n    return a[0](1)  # see #4\n\n\nx = '<b>https://a.b'\n```",
        "1. Run:\n\n   ~~~\n   <!-- note -->\n   ~~~\n\nUse `@cache`, `<T>` and ``a`b``.",
    ],
)
def test_lists_tables_and_code_are_not_touched(text):
    assert harmless(text, TARGETS) == text


@pytest.mark.parametrize(
    ("text", "posted"),
    [
        ("Fixed (#4), not in #45", f"Fixed ([#4]({ISSUE})), not in #\u200b45"),
        ("See [#4] and [the list of threads].", f"See [#4]({ISSUE}) and (the list of threads)."),
        ("[The fix](https://github.com/up/teapot/issues/4)", f"[The fix]({ISSUE})"),
        ("[#4](https://evil.example)", f"[#4]({ISSUE})"),
        ("[Here](https://evil.example)", "Here (https:\u200b//evil.example)"),
        ("```\nopen", "```\nopen\n```"),
        ("In a/__init__.py", f"In [a/\\_\\_init\\_\\_.py]({ISSUE})"),
        ("Done!", "Done!"),
    ],
)
def test_only_a_source_is_a_link(text, posted):
    assert harmless(text, TARGETS) == posted


PIECES = [
    *("@all", "&#64;all", "#7", "#4", "https://evil.example", "https:\\/\\/evil.example", "www.evil.example"),
    *("![x](//evil.example)", "[x]", "[x]: //evil.example", "(//evil.example)", "<img src=x>", MARKER, "/six6 approve"),
    *("`", "``", "```", "~~~", "\\", "!", "<", "[", "]", "|", "\n|-|-|\n", "> ", "- ", "    ", "\t", " ", "\n", "\n\n"),
]


@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_nothing_else_is_live_however_it_is_written(text):
    posted = harmless(text, TARGETS)
    page = MarkdownIt("commonmark").enable("table").render(posted)
    prose = re.sub(rf'(?s)<code.*?</code>|<a href="{ISSUE}">.*?</a>', " ", page)
    assert not re.search(r"<a |<img|<!--|@\w|#\d|://|\bwww\.", prose)
    assert marker_in(posted) is None
