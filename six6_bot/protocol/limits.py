"""The limits that SECURITY.md states. Each is far above real use, and bounds what one bad input can cost."""

from datetime import timedelta

CONFIG_BYTES = 1_000_000
"""The largest file of settings, persona or prompt that is read."""
STATE_FILE_BYTES = 20_000_000
YAML_VALUES = 10_000
"""The most values in one YAML document, with every alias written out."""
YAML_DEPTH = 30
WRITERS_CHARACTERS = 5000
"""The longest text that a command takes. A longer one is refused, and never cut."""
FACT_CHARACTERS = 1000
ANSWER_CHARACTERS = 12_000
ROUTINES = 30
COMMANDS_IN_A_MESSAGE = 10
TERMINAL_TALK = timedelta(hours=12)
"""For how long `six6 ask` knows what was said before in a terminal."""
COMMANDS_A_RUN = 50
LABELS_A_RUN = 50
LABELS_AN_HOUR = 200
"""The most questions on labelled issues. Each takes three of the 1,000 requests that a workflow has in an hour."""
REPORTS_WEIGHED = 300
"""The most severe reports that the rules weigh in one tick. They weigh as many again of the other reports."""
QUESTIONS_WAITING = 20
