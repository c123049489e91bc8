"""Which files count as documentation, and how edits apply to them."""

import pytest

from six6_bot.actions.docs_change import apply_edits, why_protected
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.outbox import FileEdit


@pytest.mark.parametrize(
    "path", ["README.md", "docs/user guide.md", "doc/source/faq.rst", "doc/faq.txt", "INSTALL.txt"]
)
def test_documentation_may_be_changed(path):
    assert why_protected(path) == ""


@pytest.mark.parametrize(
    "path",
    [
        ".github/pull_request_template.md",
        "docs/.hidden/page.md",
        "../README.md",
        "/README.md",
        "docs\\..\\README.md",
        "README.md\n",
        "README.md ",
        "READM\u0415.md",
        "setup.py",
        "docs/conf.py",
        "docs/page.mdx",
        "requirements-dev.txt",
        "docs/requirements.txt",
        "docs/CMakeLists.txt",
        "allowed_hosts.txt",
        "LICENSE.md",
        "COPYING.txt",
        "AGENTS.md",
        "src/claude.local.md",
        "skills/deploy/SKILL.md",
        "prompts/watcher.md",
    ],
)
def test_everything_else_is_protected(path):
    assert why_protected(path)


def test_a_file_keeps_its_line_ends():
    edited = apply_edits({"a.md": "One\r\nTwo\r\n"}, [FileEdit(path="a.md", old="One\nTwo", new="One\nAnd\nTwo")])
    assert edited.texts == {"a.md": "One\r\nAnd\r\nTwo\r\n"}


def test_an_addition_starts_on_a_line_of_its_own():
    assert apply_edits({"a.md": "One"}, [FileEdit(path="a.md", new="Two")]).texts == {"a.md": "One\nTwo\n"}


def test_a_text_that_stands_twice_is_not_guessed_at():
    with pytest.raises(Invalid, match="exactly once"):
        apply_edits({"a.md": "One One"}, [FileEdit(path="a.md", old="One", new="Two")])


def test_removed_lines_count_towards_the_limit():
    text = "".join(f"Line {number}\n" for number in range(301))
    with pytest.raises(Invalid, match="300 lines"):
        apply_edits({"a.md": text}, [FileEdit(path="a.md", old=text, new="")])
