"""Calendars, feeds and commands that the owner sets up are read, and only a change in them is news."""

import json
import sys
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from six6_bot.protocol.ports import Download
from six6_bot.protocol.settings import Command
from six6_bot.sources.calendar import between
from six6_bot.sources.command import lines_past_threshold, shape
from six6_bot.sources.feed import parse_feed


def calendar(*events):
    """Returns an iCalendar file. Each event is its lines, joined by " | "."""
    blocks = []
    for event in events:
        lines = event.replace(" | ", "\n")
        blocks.append(f"BEGIN:VEVENT\n{lines}\nEND:VEVENT\n")
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{''.join(blocks)}END:VCALENDAR\n"


def feed(*titles):
    """Returns an RSS feed with an entry for each title."""
    items = "".join(
        f"<item><title>{title}</title><link>https://example.invalid/{title}</link></item>" for title in titles
    )
    return f'<rss version="2.0"><channel><title>News</title>{items}</channel></rss>'


def is_idle(mind):
    """Runs the bot, and returns whether it logged nothing."""
    return mind.run().err == ""


RELEASE = "UID:r | SUMMARY:Release | DTSTART:20260306T120000Z | DTEND:20260306T130000Z"


class TestCalendar:
    @pytest.mark.slow
    def test_an_entry_shows_from_three_days_before_and_only_a_change_is_a_signal(self, mind, clock, site):
        url = site.serve("/c", calendar(RELEASE))
        mind.settings(f"timezone: Asia/Tokyo\nsenses: {{calendars: ['{url}']}}\n")
        assert "Release" not in mind.run().out
        clock.advance(days=2)
        assert "Release, Friday 6 March at 21:00" in mind.run().out
        site.serve("/c", calendar(f"{RELEASE} | DTSTAMP:20260304T000000Z"))
        assert is_idle(mind)
        site.serve("/c", calendar(RELEASE.replace("T12", "T11")))
        brief = mind.run().out
        assert "at 20:00" in brief
        assert "at 21:00" not in brief
        site.serve("/c", calendar(f"{RELEASE} | STATUS:CANCELLED"))
        assert "Release" not in mind.run().out

    def test_a_zone_that_is_unknown_is_named(self, mind):
        entry = "UID:c | SUMMARY:Call | DTSTART;TZID=Mitteleuropa:20260303T120000"
        mind.commit("Add", {"team.ics": calendar(entry), ".github/six6.yml": "senses: {calendars: team.ics}"})
        brief = " ".join(mind.run().out.split())
        assert "Call, Tuesday 3 March at 12:00" in brief
        assert '"Call" is read in your time zone, since Mitteleuropa is unknown' in brief

    @pytest.mark.parametrize(("sequence", "is_first_shown"), [("", True), (" | SEQUENCE:1", False)])
    def test_a_second_entry_with_one_id_replaces_the_first_only_as_a_revision(self, mind, sequence, is_first_shown):
        first = "UID:c | SUMMARY:Freeze | DTSTART:20260303T120000Z"
        text = calendar(first, f"UID:c | SUMMARY:Release | DTSTART:20260304T120000Z{sequence}")
        mind.commit("Add", {"team.ics": text, ".github/six6.yml": "senses: {calendars: team.ics}"})
        brief = mind.run().out
        assert "Release" in brief
        assert ("Freeze" in brief) == is_first_shown

    def test_an_entry_that_is_over_leaves_without_a_signal(self, mind, clock):
        mind.commit("Add", {"team.ics": calendar(RELEASE), ".github/six6.yml": "senses: {calendars: team.ics}"})
        clock.advance(days=2)
        mind.run()
        clock.advance(days=3)
        result = mind.run()
        assert "Release" not in result.out
        assert "senses:" not in result.err

    def test_recurrences_zones_whole_days_and_todos_are_read(self):
        weekly = "UID:w | SUMMARY:Call | DTSTART;TZID=America/New_York:20260223T090000 | RRULE:FREQ=WEEKLY"
        data = calendar(
            f"{weekly} | EXDATE;TZID=America/New_York:20260316T090000",
            "UID:w | SUMMARY:Moved | RECURRENCE-ID;TZID=America/New_York:20260323T090000 | DTSTART:20260324T100000Z",
            "UID:d | SUMMARY:Holiday | DTSTART;VALUE=DATE:20260303",
            "UID:f | SUMMARY:Floating | DTSTART:20260304T080000",
            "UID:b | SUMMARY:Broken | DTSTART:20260304T080000 | RRULE:FREQ=SOMETIMES",
        )
        todos = "".join(
            f"BEGIN:VTODO\nSUMMARY:Renew\nDTSTART:20260101T000000Z\n{more}\nEND:VTODO\n"
            for more in ("DUE:20260305T100000Z", "DUE:20260601T100000Z", "DUE:20260306T100000Z\nSTATUS:COMPLETED", "")
        )
        data = data.replace("END:VCALENDAR", f"{todos}END:VCALENDAR")
        start = datetime(2026, 3, 1, tzinfo=UTC)
        end = datetime(2026, 3, 28, tzinfo=UTC)
        entries, faults = between(data.encode("utf-16"), start, end, ZoneInfo("Europe/Berlin"))
        assert [(entry.title, f"{entry.start:%d %H}", entry.all_day) for entry in entries] == [
            ("Call", "02 14", False),
            ("Holiday", "02 23", True),
            ("Floating", "04 07", False),
            ("Renew", "05 10", False),
            ("Call", "09 13", False),
            ("Moved", "24 10", False),
        ]
        [fault] = faults
        assert fault.startswith('"Broken" was left out:')

    def test_a_secret_address_is_kept_out_of_the_state_and_the_output(self, mind, site):
        mind.settings("senses: {calendars: [{name: team, source_env: TEAM_ICS}]}\n")
        result = mind.run(TEAM_ICS=f"{site.url}/hunter2.ics")
        assert "calendar team: 127.0.0.1 answered with status 404" in result.out
        assert "hunter2" not in result.out + mind.read("data/health.json")


class TestFeed:
    @pytest.mark.slow
    def test_only_a_new_entry_is_news(self, mind, site, clock):
        url = site.serve("/f", feed("Old"))
        mind.settings(f"senses: {{feeds: [{{name: upstream, source: '{url}'}}]}}\n")
        assert "Old" not in mind.run().out
        site.serve("/f", feed("New", "Old"))
        assert "upstream: New." in mind.run().out
        for titles in (["Old"], ["Old", "New"]):
            site.serve("/f", feed(*titles))
            assert is_idle(mind)
        clock.advance(days=3)
        assert "upstream" not in mind.run().out

    def test_atom_is_read_with_markup_a_relative_link_and_another_encoding(self):
        entry = '<title type="html">Caf\xe9 &lt;b&gt;open&lt;/b&gt;</title><link href="/1"/><id>1</id>'
        xml = '<?xml version="1.0" encoding="iso-8859-1"?>'
        xml += f'<feed xmlns="http://www.w3.org/2005/Atom"><entry>{entry}</entry></feed>'
        [post] = parse_feed(Download("https://example.invalid/feed", "", xml.encode("latin-1"), whole=True))
        assert post.title == "Café open"
        assert post.url == "https://example.invalid/1"

    @pytest.mark.parametrize("date", ["Mon, 01 Jan 0001 00:00:00 +0000", "0000-00-00 00:00:00", "9999-12-31T23:59:59Z"])
    def test_an_absurd_date_is_no_date(self, date):
        xml = feed("A").replace("</item>", f"<pubDate>{date}</pubDate></item>")
        assert [post.at for post in parse_feed(Download("", "", xml.encode(), whole=True))] == [None]

    def test_an_entity_reads_no_file(self, tmp_path):
        (tmp_path / "private").write_text("marmalade")
        entity = f'<!ENTITY x SYSTEM "{(tmp_path / "private").as_uri()}">'
        xml = f'<?xml version="1.0"?><!DOCTYPE rss [{entity}]>{feed("A&x;")}'
        assert "marmalade" not in str(parse_feed(Download("", "", xml.encode(), whole=True)))


def set_probe_command(mind, code, **options):
    """Sets up a command named "probe", which runs this Python code."""
    command = {"name": "probe", "run": [sys.executable, "-c", code], **options}
    mind.settings(json.dumps({"senses": {"commands": [command]}}))


class TestCommand:
    @pytest.mark.slow
    def test_a_number_is_news_only_when_it_crosses_the_threshold(self, mind, tmp_path):
        set_probe_command(mind, f"print(open({str(tmp_path / 'out')!r}).read())", above=90)

        def run_at(percent):
            (tmp_path / "out").write_text(f"Size Use% Mounted\n{1000 - percent}G {percent}% /")
            return mind.run()

        warning = "probe is past its threshold"
        run_at(40)

        still_below = run_at(89)
        assert still_below.err == ""
        assert warning not in still_below.out

        crossed = run_at(91)
        assert crossed.err != ""
        assert warning in crossed.out

        for percent in (95, 90, 91):
            still_high = run_at(percent)
            assert still_high.err == "", percent
            assert warning in still_high.out, percent

        recovered = run_at(60)
        assert recovered.err != ""
        assert warning not in recovered.out

    def test_new_words_are_news_and_reach_the_watcher(self, mind, model, tmp_path):
        set_probe_command(mind, f"print(open({str(tmp_path / 'out')!r}).read())")
        (tmp_path / "out").write_text("1 Lunch")
        mind.run()
        (tmp_path / "out").write_text("2 Lunch\n1 The certificate expires")
        assert "probe has changed: 1 The certificate expires." in mind.run(**model.variables).out
        assert "The certificate expires" in model.prompt("watcher")
        (tmp_path / "out").write_text("1 The certificate expires")
        assert "The certificate expires" in mind.run().out

    @pytest.mark.parametrize(
        ("one", "other", "same"),
        [
            (
                "09:00:01 up 5 min, 1 user, load average: 0.10, 0.2",
                "10:11:12 up 2 days, 3:04, 2 users, load average: 1.5, 11.0",
                True,
            ),
            ("/dev/sda1 20G 980M 19G 5% /", "/dev/sda1 20G 1.1G 18.9G 6% /", True),
            ("Mon Mar 2 09:00:00 UTC 2026", "Wed Apr 1 10:00:00 UTC 2026", True),
            ("1 message", "12 messages", True),
            ("3 running", "3 failed", False),
            ("2 days to go", "2 dogs to go", False),
        ],
    )
    def test_changed_numbers_and_dates_are_drift_and_changed_words_are_not(self, one, other, same):
        assert (shape(one) == shape(other)) == same

    @pytest.mark.parametrize(("line", "limit"), [("days left: -5", {"below": 0}), ("q 1 has 12,345", {"above": 1000})])
    def test_a_sign_and_thousands_are_read(self, line, limit):
        assert lines_past_threshold(Command(name="n", run=["x"], **limit), [line], set())

    @pytest.mark.parametrize(("number", "is_past"), [("1.5e+09", True), ("2.345678E9", True), ("5e-04", False)])
    def test_a_number_with_an_exponent_is_read_whole(self, mind, number, is_past):
        set_probe_command(mind, f"print('used {number}')", above=3)
        assert ("probe is past its threshold" in mind.run().out) == is_past

    @pytest.mark.parametrize("output", ["DB_PASS=swordfish", "ghp_" + "swordfish1" * 4 + " refused" * 21])
    def test_what_a_failing_command_prints_is_masked_before_it_is_cut(self, mind, output):
        set_probe_command(mind, f"exit({output!r})")
        brief = mind.run().out
        assert "status 1" in brief
        assert "swordfish" not in brief

    def test_a_lower_threshold_applies_to_the_chosen_number(self):
        command = Command(name="n", run=["x"], number=r"(\d+) free", below=10)
        past_threshold = lines_past_threshold(command, ["a 9 free of 99", "b 50 free of 5"], set())
        assert list(past_threshold.values()) == ["a 9 free of 99"]

    def test_it_gets_a_clean_environment_and_no_shell(self, mind):
        set_probe_command(mind, "import os; print(*sorted(os.environ), '$HOME; true')", env=["MAILDIR"])
        mind.run(MAILDIR="mail", LLM_API_KEY="hunter2-hunter2", OTHER="x")
        assert mind.recall("probe") == ["probe. LC_ALL MAILDIR PATH $HOME; true"]

    @pytest.mark.parametrize(
        ("settings", "message"),
        [
            ("{name: d, run: df -h}", "write the command as a list"),
            ("{name: d, run: [df], env: [GITHUB_TOKEN]}", "none of GitHub's own"),
            ("{name: d, run: [df], number: '[0-9]+'}", "one pair of parentheses"),
            ("{name: d, run: [df], abov: 3}", "Did you mean `senses.commands.above`"),
        ],
    )
    def test_wrong_settings_are_explained(self, mind, settings, message):
        mind.settings(f"senses: {{commands: [{settings}]}}")
        assert message in mind.run(code=2).err


def test_senses_that_fail_are_warnings_and_stop_nothing(mind, site):
    python = [sys.executable, "-c"]
    commands = [
        {"name": "missing", "run": ["no-such-program"]},
        {"name": "failing", "run": [*python, "exit('Locked')"]},
        {"name": "hanging", "run": [*python, "import time; time.sleep(60)"], "timeout": "1s"},
        {"name": "endless", "run": [*python, "while True: print('y')"]},
        {"name": "wordy", "run": [*python, "print('none')"], "above": 1},
    ]
    page = site.serve("/page", "<html>Sign in</html>", "text/html")
    sources = {"calendars": ["gone.ics", page], "feeds": [page, site.serve("/cut", "<rss version='2.0'><channel><ti")]}
    mind.settings(json.dumps({"senses": {"commands": commands, **sources}}))
    mind.commit('Revert "Add a cache"')
    brief = mind.run().out
    assert "cannot be started" in brief
    assert "status 1: Locked" in brief
    assert "did not end" in brief
    assert "more than 64 kB" in brief
    assert "no number" in brief
    assert "cannot be read" in brief
    assert "not an iCalendar file" in brief
    assert "not an RSS or Atom feed" in brief
    assert "not well-formed" in brief
    assert 'Revert "Add a cache"' in brief
    assert mind.json("data/health.json")["status"] == "warn"


def test_calendars_and_commands_are_not_read_into_public_state(bot, site, tmp_path):
    command = {"name": "mail", "run": [sys.executable, "-c", f"open({str(tmp_path / 'ran')!r}, 'w')"]}
    senses = {
        "calendars": [site.serve("/c", calendar(RELEASE))],
        "feeds": [site.serve("/f", feed())],
        "commands": [command],
    }
    bot.settings(json.dumps({"senses": senses}))
    assert "are private" in bot.run().out
    assert [path for path, *_ in site.requests] == ["/f"]
    assert not (tmp_path / "ran").exists()


def test_a_missing_extra_is_a_warning_with_its_remedy(mind, monkeypatch):
    monkeypatch.setitem(sys.modules, "feedparser", None)
    mind.commit("Add", {"news.xml": feed("A"), ".github/six6.yml": "senses: {feeds: news.xml}"})
    assert "pip install '.[senses]'" in mind.run().out
