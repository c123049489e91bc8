"""Tool calls that a model writes as s-expressions are read, however untidy they are."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from six6_bot.agent.sexp import parse, write

NAMES = st.from_regex(r"[a-z][a-z-]{0,8}", fullmatch=True)
AWKWARD_TEXT = st.text(st.sampled_from('"\\()\n\r\t; `emit') | st.characters())
FORMS = st.builds(lambda name, rest: [name, *rest], NAMES | st.just("emit"), st.lists(AWKWARD_TEXT, max_size=4))
PROSE = st.sampled_from(["", "```", "```lisp", "I will search (twice) now:", "  ", "Done)"])


@given(st.lists(st.tuples(PROSE, FORMS), max_size=5), st.sampled_from(["\n", "\r\n"]))
def test_what_is_written_is_read_back_whatever_surrounds_it(parts, newline):
    lines = []
    for prose, form in parts:
        lines += [prose, write(form)]
    text = newline.join(lines)
    assert parse(text) == [form for _, form in parts]


@given(AWKWARD_TEXT)
def test_any_text_gives_forms_with_names_and_no_error(text):
    for name, *_ in parse(f"({text}"):
        assert name[0].isalpha()


@given(st.builds(lambda text: ["search", text], AWKWARD_TEXT), st.data())
def test_a_form_that_is_cut_off_is_no_call(form, data):
    text = write(form)
    cut_at = data.draw(st.integers(0, len(text) - 1))
    assert parse(text[:cut_at]) == []


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        (
            '(delegate "sum up"\n   "search,read-file"\n   "researcher"\n   8)',
            [["delegate", "sum up", "search,read-file", "researcher", "8"]],
        ),
        ('((search "a") (search "b"))', [["search", "a"], ["search", "b"]]),
        ('(search "a") (search "b")', [["search", "a"], ["search", "b"]]),
        ('(delegate "g" (search read-file))', [["delegate", "g", "search,read-file"]]),
        ('(emit "It says "no" twice")', [["emit", 'It says "no" twice']]),
        ('(emit "A 5" disk")', [["emit", 'A 5" disk']]),
        (r'(read-file "C:\dir")', [["read-file", r"C:\dir"]]),
        ('(search "broken\n(job-log)', [["job-log"]]),
        ("()", []),
        ("(" * 50_000, []),
        ("(\n" * 25_000, []),
    ],
    ids=range(11),
)
def test_untidy_forms_are_read_and_broken_ones_are_skipped(text, forms):
    assert parse(text) == forms
