"""Topic-lab: grows seeds, and opens an Issue for each one that enough people want.

A seed has a maturity from 0 to 100. Outside evidence *waters* it, which raises the maturity, and time lowers it.
A seed that falls too low is *composted*. One that rises high enough is *ripe*, and is *planted* as an Issue.
"""

from six6_bot.modules import Context, has_tasks
from six6_bot.store.files import SEEDS


def is_due(context: Context) -> bool:
    """With no seed and no task, it only moves its position in the journal, which an idle run would not save."""
    return not context.is_idle or bool(SEEDS.view(context.store)) or has_tasks(context)
