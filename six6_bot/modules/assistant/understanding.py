"""Works out what a writer's talk asks for: commands, an option of the open question, an answer, or nothing."""

from dataclasses import dataclass, field, replace

from six6_bot.agent.personas import ASSISTANT, CHOOSER, INTERPRETER
from six6_bot.modules import Context
from six6_bot.modules.assistant import read_backs
from six6_bot.modules.assistant.chooser import choose
from six6_bot.modules.assistant.conversation import Conversation, conversation_at
from six6_bot.modules.assistant.interpreter import InterpretationAfterReadBack, interpret, offered_commands
from six6_bot.modules.assistant.message import Message, Outcome, give_commands, open_question
from six6_bot.modules.assistant.waiting import has_waited, put_off, wait_behind_choice, will_be_back
from six6_bot.protocol.commands import command_named
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.limits import COMMANDS_IN_A_MESSAGE, WRITERS_CHARACTERS
from six6_bot.protocol.signals import Signal
from six6_bot.protocol.talk import TERMINAL, WORDS, ReadBack, SpokenCommand
from six6_bot.store.files import DECISIONS, INBOX, reader_position
from six6_bot.text.commands import parse_command


@dataclass
class _Meaning:
    """What the models have made of a message."""

    commands: list[SpokenCommand] = field(default_factory=list)
    """Those that touch only the bot's own state."""
    to_read_back: list[SpokenCommand] = field(default_factory=list)
    asks_more: bool = False
    to_revise: str | None = None
    """The question whose option was chosen with a condition."""
    is_for_others: bool = False
    says_yes: bool = False
    dropped: list[Thought] = field(default_factory=list)


def understand(context: Context, task: Task, spoken: list[Signal], edited_words: str) -> Outcome:
    """Deals with one message, and leaves what is for the assistant in the inbox.

    `spoken` has the commands that this step has found so far, which the journal still lacks. `edited_words`, if any,
    take the place of those in the journal.
    """
    message = Message.behind(context, task)
    if message is None:
        raise Invalid("A task of type talk must point to a writer's words in the journal", "Use the type `ask`.")
    signal = message.signal.model_copy(update={"facts": message.signal.facts | {WORDS: edited_words or message.words}})
    message = replace(message, signal=signal, unobeyed=_unobeyed_before(context, message, spoken))
    read_back = read_backs.awaiting_yes(context, message)
    if outcome := _take_yes_or_no(context, task, message, read_back):
        return outcome
    if len(message.words) > WRITERS_CHARACTERS and not message.is_overheard:
        raise Invalid(f"That is over {WRITERS_CHARACTERS:,} characters", "Shorten it, or quote the long part.")
    question = open_question(context, message.place, message.thought_id)
    if read_back and read_back.decision:
        question = open_question(context, decision_id=read_back.decision)
    meaning = _Meaning()
    if context.agent.has_model(ASSISTANT):
        meaning = _ask_models(context, task, message, question, read_back)
    if meaning.is_for_others:
        return Outcome([message.note("kept out of talk between people")])
    if read_back and meaning.says_yes:
        return read_backs.take_yes(context, message, read_back, meaning.commands)
    # Once the talk has moved on, a yes may be to something else. Under a question it would take another option.
    if read_back and read_back.at < context.now and not open_question(context, message.place):
        read_backs.drop(context, message)
    return _act(context, task, message, question, meaning)


def _unobeyed_before(context: Context, message: Message, spoken: list[Signal]) -> list[Signal]:
    """Returns writers' earlier commands that the autoloop has yet to carry out, since the message may correct one."""
    new = context.world.journal.after(reader_position(context.store, "autoloop")) + spoken
    commands = [each for each in new if each.kind == "command" and each.trust == "writer" and not each.background]
    return [command for command in commands if command.at <= message.signal.at]


def _take_yes_or_no(context: Context, task: Task, message: Message, read_back: ReadBack | None) -> Outcome | None:
    """A plain yes or no needs no model. With nothing read back, it is an ordinary answer to whatever was asked."""
    signal = message.signal
    plain = parse_command(message.words) or parse_command(f"/six6 {signal.state} {signal.excerpt}")
    if plain is None or plain.name not in ("approve", "reject") or plain.argument or "taken_back" in signal.facts:
        return None
    if plain.name == "approve" and open_question(context, message.place):
        wait_behind_choice(context, task, message)
    if read_back and plain.name == "approve":
        return read_backs.take_yes(context, message, read_back, [])
    if read_back:
        return read_backs.take_no(context, message, read_back)
    was_asked = any(each.pending and each.subject == signal.subject for each in DECISIONS.view(context.store))
    own_thread = context.world.own_thread(signal.subject)
    if signal.state == plain.name and (was_asked or own_thread or message.is_addressed):
        return Outcome([message.note("passed on the answer")], [message.as_typed()])
    return None


def _ask_models(
    context: Context, task: Task, message: Message, question: Decision | None, read_back: ReadBack | None
) -> _Meaning:
    """Raises `Postponed` if a model will be back. One that has failed leaves the words to the assistant."""
    conversation = Conversation([])
    if context.agent.ready(ASSISTANT):
        conversation = conversation_at(context, message.cause)
    meaning = _Meaning()
    if not message.is_overheard or read_back:
        meaning = _find_commands(context, task, message, conversation, question, awaits_yes=read_back is not None)
    answers = [each.name for each in meaning.commands + meaning.to_read_back if command_named(each.name).answer]
    if question and not meaning.is_for_others and not meaning.says_yes and set(answers) <= {"reject"}:
        _find_choice(context, task, message, conversation, question, meaning)
    return meaning


def _find_commands(
    context: Context,
    task: Task,
    message: Message,
    conversation: Conversation,
    question: Decision | None,
    *,
    awaits_yes: bool,
) -> _Meaning:
    offered = [] if message.is_overheard else offered_commands(context, message, question)
    found = interpret(context, message, conversation, offered, awaits_yes=awaits_yes)
    if found is None:
        _wait_if_worth_it(context, task, message, INTERPRETER)
        return _Meaning()
    meaning = _Meaning(
        asks_more=bool(found.asks_more),
        is_for_others=bool(found.is_for_others) and not message.is_addressed,
        says_yes=isinstance(found, InterpretationAfterReadBack) and bool(found.says_yes),
    )
    if len(found.commands) > COMMANDS_IN_A_MESSAGE:
        raise Invalid(f"That asks for more than {COMMANDS_IN_A_MESSAGE} things", "Send it in parts.")
    for each in found.commands:
        known = next((command for command in offered if command.name == each.name.lower()), None)
        if known is None:
            meaning.asks_more = True
            meaning.dropped.append(Thought.dropped("there is no such command here", each.name, [message.cause]))
            continue
        command = SpokenCommand(name=known.name, argument="" if known.name == "approve" else each.argument)
        (meaning.to_read_back if known.writes_on_github else meaning.commands).append(command)
    return meaning


def _find_choice(
    context: Context, task: Task, message: Message, conversation: Conversation, question: Decision, meaning: _Meaning
) -> None:
    """Adds the chosen option to the meaning. The assistant revises one that has a condition, unless it only records."""
    choice = choose(context, message, conversation, question)
    if choice is None:
        _wait_if_worth_it(context, task, message, CHOOSER)
    if choice is None or not choice.numbers:
        return
    numbers = sorted(set(choice.numbers))
    if numbers[0] < 1 or numbers[-1] > len(question.options):
        meaning.dropped.append(Thought.dropped("the question has no such option", str(numbers), [message.cause]))
        return
    meaning.commands = [each for each in meaning.commands if each.name != "reject"]
    options = [question.options[number - 1] for number in numbers]
    command = SpokenCommand(name="approve", argument=" ".join(map(str, numbers)), why=message.words)
    if choice.has_condition and any(option.effect != "remember" for option in options):
        meaning.asks_more = True
        meaning.to_revise = question.id
    elif choice.has_condition or any(option.actions for option in options):
        meaning.to_read_back.append(command)
    else:
        meaning.commands.append(command)


def _wait_if_worth_it(context: Context, task: Task, message: Message, persona: str) -> None:
    """Somebody at a terminal is waiting, and is better served by a search."""
    if will_be_back(context, persona) and message.place != TERMINAL:
        raise put_off(context, task, persona, quietly=message.is_overheard)


def _act(context: Context, task: Task, message: Message, question: Decision | None, meaning: _Meaning) -> Outcome:
    commands = meaning.commands
    to_read_back = meaning.to_read_back
    if has_waited(task):  # Later commands have been obeyed meanwhile, and the writer may no longer want these.
        to_read_back += [each for each in commands if not command_named(each.name).only_shows]
        commands = [each for each in commands if command_named(each.name).only_shows]
    if to_read_back:
        read_backs.read_back(context, message, to_read_back, question, is_late=has_waited(task))
    found = len(commands + to_read_back)
    if meaning.asks_more or not (found or message.is_overheard):
        # In a terminal the words come after `ask` or `do`, which never get silence.
        task_type = command_named(message.signal.state).task if message.place == TERMINAL else "answer"
        update = {
            "type": task_type,
            "msg": message.words,
            "cause": message.part("answer"),
            "finding": meaning.to_revise,
        }
        INBOX.append(context.store, task.model_copy(update=update))
    outcome = give_commands(context, message, commands, question)
    outcome.thoughts += meaning.dropped
    return outcome
