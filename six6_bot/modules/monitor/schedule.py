"""The schedule of jobs. A trigger only wakes the bot: each job is due by evidence and elapsed time."""

from six6_bot.protocol.settings import Settings
from six6_bot.text.phrases import span


def schedule(settings: Settings) -> dict[str, str]:
    """Returns when each job is due, in words, in the order in which a run takes them."""
    return {
        "senses": "every run",
        "tick": f"rules on every new signal; models at most every {span(settings.tick.batch_every)}, unless urgent",
        "autoloop": "on every task, answer and expiry",
        "memory": "after every change",
        "meditation": "once for each finished day",
        "daydream": "rules on every closed report; a model at most once a day, after something new",
        "topic-lab": "on new evidence, a task, and decay",
        "outbox": "on every write that the attention budget allows",
        "monitor": "every run",
    }
