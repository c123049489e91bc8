"""The limits that SECURITY.md states. Each is far above real use, and bounds what one bad input can cost."""

CONFIG_BYTES = 1_000_000
"""The settings, a persona or a prompt."""
STATE_FILE_BYTES = 20_000_000
YAML_VALUES = 10_000
"""With every alias written out."""
YAML_DEPTH = 30
COMMANDS_A_RUN = 50
SIGNALS_A_SOURCE = 2000
"""In one run, from one listing of one repository."""
REPORTS_WEIGHED = 300
"""By the rules in one tick, of the severe ones and again of the rest."""
QUESTIONS_WAITING = 20
