"""A report is read as its writer meant it: forms, denials, logs and other languages."""

import pytest

from six6_bot.threads.posts.boilerplate import Boilerplate, phrases_of_templates
from six6_bot.threads.severity import severity_of
from six6_bot.threads.troubles import TROUBLE_SPAN, troubles
from tests.threads.stories import REPO, thread_of, world_of

LONG_LOG = "".join(f"step {number} of the brew went well\n" for number in range(60))
FATAL_OUTPUT = [
    "Segmentation fault (core dumped)",
    "thread 'main' panicked at src/pot.rs:4:5:",
    "panic: runtime error: index out of range [3] with length 3",
    "fatal error: all goroutines are asleep - deadlock!",
    'Exception in thread "main" java.lang.NullPointerException',
    "Fatal Python error: Aborted",
    "FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory",
    "terminate called after throwing an instance of 'std::bad_alloc'",
    "Unhandled exception. System.NullReferenceException: Object reference not set",
]


def kind_of(title, body="", steps=()):
    world = world_of(thread_of("issue", steps, title=title, body=body))
    severity = severity_of(world.thread(f"{REPO}#1"))
    return severity.kind if severity else None


@pytest.mark.parametrize(
    "body",
    [
        "**Is this a regression?**\nNo",
        "- Is this a regression? No",
        "| Is this a regression? | No |",
        "**Backtrace (only if you saw a segfault)**\nn/a",
        "- [ ] This is a regression",
        "<!-- Paste any segmentation fault here -->\nIt is slow.",
        "I don't think this is a regression",
        "- [x] I have searched for a similar crash",
    ],
)
def test_a_forms_question_is_not_the_reporters_claim(body):
    assert kind_of("The lid squeaks", body) is None


@pytest.mark.parametrize("body", ["### Is this a regression?\n\nYes, it worked in 2.0", "- [x] This is a regression"])
def test_a_yes_to_a_forms_question_is_a_claim(body):
    assert kind_of("The lid squeaks", body) == "a regression"


@pytest.mark.parametrize(
    "title",
    [
        "Hangs but doesn’t crash",
        "It does not actually crash",
        "Odd output, no crash or data loss",
        "Odd output, with no hang, crash or data loss",
        "卡住但不会崩溃",
        "Slow, but neither a crash nor data loss",
        "I doubt this is a regression",
        "I am not convinced that this is a regression",
        "I don't think it crashes",
        "Slow start, which doesn't look like a regression",
        "It no longer crashes, but it is slow",
        "Add a regression test for the lid",
        "Regression testing for the lid",
        "Add a regression test for the crash in the lid",
    ],
)
def test_what_is_denied_or_doubted_is_no_claim(title):
    assert kind_of(title) is None
    assert kind_of("The lid squeaks", f"{title}.") is None


@pytest.mark.parametrize(
    "title",
    [
        "A file with no extension crashes the editor",
        "A recipe that does not exist causes a crash",
        "It does not start, and then there is a segfault",
        "No sound after a crash",
    ],
)
def test_a_denial_of_something_else_takes_nothing_back(title):
    assert kind_of(title) == "a crash"


def test_words_that_are_left_open_are_quoted_and_no_kind_is_named(local_bot, repo):
    repo.open("The lid squeaks", "It is loud. This might be a regression. I use 2.1.")
    brief = local_bot.run().out
    assert '"This might be a regression"' in brief
    assert "(a possibly severe fault" in brief


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("Tests segfault on ARM64", "a crash"),
        ("Docs viewer crashes on open", "a crash"),
        ("Feature flags cause data loss", "lost data"),
        ("Crash report: editor dies", "a crash"),
        ("保存文件时程序崩溃", "a crash"),
        ("Absturz beim Speichern", "a crash"),
    ],
)
def test_a_title_that_only_begins_like_a_chore_or_is_in_another_language_is_read(title, kind):
    assert kind_of(title) == kind


@pytest.mark.parametrize("line", FATAL_OUTPUT)
def test_fatal_output_is_found_at_the_end_of_a_long_log(line):
    assert kind_of("It stops", f"Here is the log:\n```\n{LONG_LOG}{line}\n```") == "a crash"


def test_fatal_output_is_found_where_it_touches_chinese_text():
    assert kind_of("无法启动", "启动后出现Segmentation fault然后退出") == "a crash"


def test_a_commit_that_is_only_mentioned_is_not_blamed():
    assert kind_of("The lid squeaks", steps=["bob says Related comment introduced in 4f2a9c1d"]) is None


@pytest.mark.parametrize(
    "titles",
    [
        ["New icon request - Teapot", "New icon request - Bicycle", "New icon request - Lantern"],
        ["Typo on settings page", "Slow scrolling on settings page", "Missing button on settings page"],
        ["No se puede abrir la tapa", "No se puede guardar una receta", "No se puede cambiar el idioma"],
        [
            f"{part} funktioniert nicht mit der {other}"
            for part, other in [("Uhr", "App"), ("Ton", "Box"), ("Tee", "Kanne")]
        ],
        [
            f"Impossible {what} avec la nouvelle version"
            for what in ("d'ouvrir le couvercle", "de garder le menu", "d'imprimer une recette")
        ],
        [f"Unable to {what} with the latest kettle firmware" for what in ("print", "log in", "rename a recipe")],
        ["图片无法正常显示", "字体无法正常显示", "菜单无法正常显示"],
    ],
)
def test_reports_that_share_only_a_stock_phrase_are_no_trouble(titles):
    threads = [
        thread_of("issue", ["lead closes"], number=number, title=title, by=f"user{number}")
        for number, title in enumerate(titles, 1)
    ]
    world = world_of(*threads)
    assert troubles(world, world.issues(), TROUBLE_SPAN, people=3) == []


def test_the_text_of_a_template_is_taken_out_of_a_report():
    template = "---\nname: Bug\n---\nPlease describe the crash in as much detail as you can.\n"
    boilerplate = Boilerplate(phrases_of_templates([template]))
    own_words = boilerplate.remove_from("Please describe the crash in as much detail as you can. The lid squeaks.")
    assert "crash" not in own_words
    assert "The lid squeaks" in own_words
