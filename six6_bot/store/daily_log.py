"""`memory/YYYY-MM-DD.md`: the day's events and thoughts."""

from datetime import datetime

from six6_bot.store.disk import Store


def write_down(store: Store, local_now: datetime, lines: list[str]) -> None:
    name = f"memory/{local_now:%Y-%m-%d}.md"
    if lines and not store.exists(name):
        store.write(name, f"# {local_now:%Y-%m-%d}\n\n")
    store.append(name, [f"- **[{local_now:%H:%M:%S}]** {line}" for line in lines])


def days(store: Store) -> list[str]:
    """The logs' file names, oldest first."""
    return store.names("memory/[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9].md")
