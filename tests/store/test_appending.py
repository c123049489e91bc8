"""A file that only grows is not parsed whole again, so that adding many records takes linear time."""

from six6_bot.store.disk import Store
from six6_bot.store.files import INBOX

TASK = '{"type": "ask", "msg": "Why?"}'


def test_the_earlier_records_are_not_parsed_again(tmp_path):
    store = Store(tmp_path)
    store.append(INBOX.name, [TASK])
    (first,) = INBOX.view(store)

    store.append(INBOX.name, [TASK])

    assert len(INBOX.view(store)) == 2
    assert INBOX.view(store)[0] is first


def test_an_added_line_that_is_damaged_has_its_true_number(tmp_path):
    store = Store(tmp_path)
    store.append(INBOX.name, [TASK, TASK])
    INBOX.view(store)

    store.append(INBOX.name, ["{"])

    assert [damage.line for damage in INBOX.damage(store)] == [3]
