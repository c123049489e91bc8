"""The scale of a finding's importance, from 1 to 10, and what its levels lead to.

It orders the lines of the brief, and decides which entries stay when the subconscious is full.
"""

SLIGHT = 2
"""A line about somebody who waits stays in the fold at this level, even if the front has room."""
MINOR = 3
"""The least that the subconscious keeps, with the default settings."""
ROUTINE = 4
NOTABLE = 5
PRESSING = 6
SEVERE = 7
GRAVE = 8
URGENT = 9
CRITICAL = 10

MODEL_SHOWN_FROM = PRESSING
"""A model's finding of this importance gets a line in the brief. A rule's finding always does."""
MODEL_LEADS_FROM = GRAVE
"""A model's finding of this importance stands at the top of the brief."""
RULE_ASKS_FROM = SEVERE
"""A rule's finding needs this importance, and `ask`, to become a question. Maintainers' answers move the bar."""
MODEL_ASKS_FROM = GRAVE
"""The same for a model's finding, which needs more because a model can be wrong in more ways."""
