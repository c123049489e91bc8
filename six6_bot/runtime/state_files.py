"""Lists the state's files of records, so that recovery checks each and each has a schema in `protocol/`.

A file that several features share is declared in `store/files.py`. Any other is declared by its feature.
"""

from typing import Any

from six6_bot.agent.ledger import MODEL_STATE, USAGE
from six6_bot.ci.history import CI
from six6_bot.modules.daydream.dreaming import DREAMING
from six6_bot.rules.backlog import BACKLOG
from six6_bot.rules.policy.feedback import FEEDBACK
from six6_bot.store import files
from six6_bot.store.records import Document, Lines
from six6_bot.threads.learning.boilerplate_file import BOILERPLATES
from six6_bot.threads.readings import READINGS
from six6_bot.views.front_file import FRONT, FRONT_HISTORY

BY_SCHEMA: dict[str, Document[Any] | Lines[Any]] = {
    "format": files.FORMAT_FILE,
    "cursors": files.CURSORS,
    "ci": CI,
    "positions": files.POSITIONS,
    "findings": files.FINDINGS,
    "subconscious": files.SUBCONSCIOUS,
    "models": MODEL_STATE,
    "health": files.HEALTH,
    "meditation": files.MEDITATION,
    "daydream": DREAMING,
    "status": files.STATUS_ISSUE,
    "notifications": files.NOTIFICATIONS,
    "feedback": FEEDBACK,
    "front": FRONT,
    "readings": READINGS,
    "backlog": BACKLOG,
    "reminders": files.REMINDERS,
    "read-backs": files.READ_BACKS,
    "terminal": files.TERMINAL_REPLIES,
    "boilerplate": BOILERPLATES,
    "inbox": files.INBOX,
    "decision": files.DECISIONS,
    "outbox": files.OUTBOX,
    "seed": files.SEEDS,
    "usage": USAGE,
    "fact": files.FACTS,
    "signal": files.STANDING,
    "showing": FRONT_HISTORY,
}
DOCUMENTS = [file for file in BY_SCHEMA.values() if isinstance(file, Document)]
LINES = [file for file in BY_SCHEMA.values() if isinstance(file, Lines)]
