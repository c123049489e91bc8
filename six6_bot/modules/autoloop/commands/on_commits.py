"""Makes a command that was written under one of the bot's commits refer to that commit's thought."""

from six6_bot.modules.autoloop.commands import answer, handle
from six6_bot.modules.autoloop.commands.answering import reply_unclear
from six6_bot.modules.autoloop.commands.command import Command, only_reply, pass_to_inbox
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.protocol.commands import command_named
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.signals import THOUGHT
from six6_bot.store.disk import Store
from six6_bot.store.files import FACTS, SUBCONSCIOUS


def obey(queue: DecisionQueue, command: Command) -> None:
    """Carries the command out. With no argument it means the thought, and an answer goes to the thought's question."""
    thought_id = str(command.facts[THOUGHT])
    known = command_named(command.name)
    question = next((each for each in queue.decisions if each.id == thought_id and each.status == "open"), None)
    means_the_thought = command.name == "reject" or (known.takes_id and not command.argument)
    if known.answer and question and command.is_taken_back:
        reply_unclear(queue, question, command)
    elif known.answer and question:
        answer(queue, question, command)
    elif means_the_thought and not thought_id:
        raise Invalid("This commit is about no fact, finding or idea", "Put an id after the command.")
    elif command.name == "reject":
        _reject(queue, command, thought_id)
    elif means_the_thought and command.name == "water":
        _water(queue, command, thought_id)
    elif means_the_thought:
        handle(queue, command.reworded(command.name, thought_id))
    elif command.name in ("ask", "do") and command.argument:
        handle(queue, command.reworded(command.name, f'{command.argument} (on "{command.title}")'))
    else:
        handle(queue, command)


def _reject(queue: DecisionQueue, command: Command, thought_id: str) -> None:
    """Says no to a thought that has no question: declines a seed, forgets a fact, and mutes anything else."""
    if any(seed.id == thought_id for seed in queue.seeds):
        pass_to_inbox(queue, command, Task(type="topic-lab-decline", seed_id=thought_id, reason=command.argument))
        only_reply(queue, command, "rejected")
        return
    name = "forget" if thought_id.startswith("fact-") else "mute"
    handle(queue, command.reworded(name, thought_id))


def _water(queue: DecisionQueue, command: Command, thought_id: str) -> None:
    """Waters a thought's seed. A finding or a fact has none at first, so it is sown as the writer's idea."""
    if any(seed.id == thought_id for seed in queue.seeds):
        handle(queue, command.reworded("water", thought_id))
        return
    words = _present_words(queue.context.store, thought_id)
    grown = next((seed for seed in reversed(queue.seeds) if words in seed.description), None)
    handle(queue, command.reworded("water", grown.id) if grown else command.reworded("idea", words))


def _present_words(store: Store, thought_id: str) -> str:
    """Returns a thought as the state has it. Its commit may still have words that were removed or forgotten since."""
    words = {str(entry.id): entry.summary for entry in SUBCONSCIOUS.view(store).all_entries() if not entry.overtaken}
    words |= {fact.id: fact.text for fact in FACTS.view(store) if fact.status == "held"}
    if thought_id not in words:
        raise Invalid("I no longer hold this thought", "`/six6 idea TEXT` sows it in your own words.")
    return words[thought_id]
