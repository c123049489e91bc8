"""Finds the package's regular expressions in its source, and looks for texts on which one is slower than linear."""

import ast
import importlib
import re
import signal
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from re import _parser

import six6_bot

PACKAGE = Path(six6_bot.__file__).parent
FLAGS_POSITION = {
    "compile": 1,
    "match": 2,
    "fullmatch": 2,
    "search": 2,
    "findall": 2,
    "finditer": 2,
    "split": 3,
    "sub": 4,
    "subn": 4,
}
ANCHORED = {"match", "fullmatch"}
CHARACTERS = "a0 \nA-._/`é(:"
UNMATCHABLE_END = "\x00! ! ! ! !"
SIEVE_LENGTH = 3000
SIEVE_SECONDS_A_CHARACTER = 3e-7
SMALL_LENGTH = 1500
GROWTH = 8
MOST_SECONDS = 3
MOST_SLOWDOWN = 26
"""Eight times the text costs a linear pattern 8 times as much, and a quadratic one 64 times."""


@dataclass(frozen=True)
class Use:
    """A pattern, and how it is applied: `match`, `fullmatch`, or `search` for all that scan the text."""

    where: str
    pattern: re.Pattern
    method: str = "search"

    def apply(self, text):
        if self.method == "search":
            self.pattern.sub("", text)
        else:
            getattr(self.pattern, self.method)(text)


@dataclass(frozen=True)
class Flood:
    """A text that can be made at any length, by repeating its middle."""

    start: str
    repeated: str

    def text(self, length):
        """Returns at least about this many characters. A long middle gives more, so that it is repeated enough."""
        return self.start + self.repeated * (length // min(len(self.repeated), 6)) + UNMATCHABLE_END


class Names(dict):
    """A module's names, and its functions' variables. An argument, such as a repository's name, is a plain word."""

    def __init__(self, module, tree):
        super().__init__(vars(module))
        assignments = [node for node in ast.walk(tree) if isinstance(node, ast.Assign)]
        self.variables = {ast.unparse(node.targets[0]): node.value for node in assignments}

    def __missing__(self, name):
        node = self.variables.pop(name, None)
        is_text = isinstance(node, (ast.Constant, ast.JoinedStr, ast.IfExp))
        self[name] = _value(node, self) if is_text else "word"
        return self[name]


def package_patterns() -> Iterator[Use]:
    """Yields each pattern that the package gives to a function of `re`."""
    trees = {path: ast.parse(path.read_text(encoding="utf-8")) for path in sorted(PACKAGE.rglob("*.py"))}
    for path, tree in trees.items():
        calls = [node for node in ast.walk(tree) if _is_call_of_re(node)]
        if not calls or path.name == "lazy_re.py":
            continue
        relative = path.relative_to(PACKAGE.parent)
        module = importlib.import_module(".".join(relative.with_suffix("").parts).removesuffix(".__init__"))
        for call in calls:
            pattern = _pattern_of(call, Names(module, tree))
            for method in _methods_of(call, tree):
                yield Use(f"{relative}:{call.lineno}", pattern, method)


def _is_call_of_re(node):
    if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Attribute):
        return False
    return ast.unparse(node.func.value) in ("re", "lazy_re") and node.func.attr in FLAGS_POSITION


def _pattern_of(call, names):
    flags = call.args[FLAGS_POSITION[call.func.attr] :] + [word.value for word in call.keywords if word.arg == "flags"]
    return re.compile(_value(call.args[0], names), _value(flags[0], names) if flags else 0)


def _value(node, names):
    """Evaluates a pattern's expression. A part that only a run can know becomes a plain word."""
    if isinstance(node, ast.JoinedStr):
        return "".join(str(_value(part, names)) for part in node.values)
    if isinstance(node, ast.FormattedValue):
        return _value(node.value, names)
    if isinstance(node, ast.IfExp):
        return _value(node.orelse, names)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        return f"{_value(node.left, names)}{_value(node.right, names)}"
    try:
        return eval(ast.unparse(node), {}, names)
    except (AttributeError, TypeError, NameError):
        return "word"


def _methods_of(call, tree):
    """Returns how a pattern is applied. A compiled one counts as searched, unless it is private and never is."""
    methods = {call.func.attr}
    for statement in tree.body:
        if isinstance(statement, ast.Assign) and statement.value is call:
            methods = _attributes_read(ast.unparse(statement.targets[0]), tree)
    return sorted({method if method in ANCHORED else "search" for method in methods})


def _attributes_read(name, tree):
    nodes = list(ast.walk(tree))
    mentions = [node for node in nodes if isinstance(node, ast.Name) and node.id == name]
    attributes = [node.attr for node in nodes if isinstance(node, ast.Attribute) and node.value in mentions]
    is_passed_on = len(attributes) < len(mentions) - 1
    return {"search"} if is_passed_on or not name.startswith("_") else set(attributes)


def floods(pattern) -> list[Flood]:
    """Returns texts that lead up to each unbounded repeat of a pattern, and then fill it or start the match anew."""
    fillers = defaultdict(set)
    _walk(_parser.parse(pattern.pattern, pattern.flags), "", fillers)
    texts = set()
    for start, repeats in fillers.items():
        for filler in repeats:
            texts |= {Flood(start, filler), Flood("", filler), Flood("", start + filler)}
            texts |= {Flood("", start + filler + separator) for separator in "- \n"}
        texts.add(Flood("", start))
    return sorted((flood for flood in texts if flood.repeated), key=repr)


def _walk(nodes, start, fillers):
    """Returns some texts that match the nodes. Notes in `fillers` what each long repeat takes, by what precedes it."""
    samples = [""]
    for operator, value in nodes:
        endings = _samples(str(operator), value, start + samples[0], fillers)
        samples = [samples[0] + ending for ending in endings] + [sample + endings[0] for sample in samples[1:]]
    return samples[: len(CHARACTERS)]


def _samples(operator, value, start, fillers):
    if operator == "LITERAL":
        return [chr(value)]
    if operator in ("IN", "ANY", "NOT_LITERAL"):
        return _members(operator, value)
    if operator == "BRANCH":
        return [sample for branch in value[1] for sample in _walk(branch, start, fillers)]
    if operator == "SUBPATTERN":
        return _walk(value[-1], start, fillers)
    if operator == "ATOMIC_GROUP":
        return _walk(value, start, fillers)
    if operator.endswith("_REPEAT"):
        least, most, body = value
        samples = _walk(body, start, fillers)
        if most > SMALL_LENGTH:
            fillers[start].update(samples)
        return [sample * least for sample in samples] if least else ["", *samples]
    if operator.startswith("ASSERT"):
        direction, body = value
        samples = _walk(body, start, fillers)
        if operator == "ASSERT" and direction < 0:
            return samples
    return [""]


def _members(operator, value):
    """Returns some characters of a class."""
    candidates = CHARACTERS
    if operator == "IN":
        candidates += "".join(chr(member) for kind, member in value if str(kind) == "LITERAL")
        candidates += "".join(chr(member[0]) for kind, member in value if str(kind) == "RANGE")
    tree = _parser.SubPattern(_parser.State(), [(getattr(_parser, operator), value)])
    tree.state.flags = re.UNICODE | re.DOTALL
    character_class = re._compiler.compile(tree)
    return [character for character in dict.fromkeys(candidates) if character_class.match(character)] or ["a"]


def slow_flood(use) -> Flood | None:
    """Returns a flood on which the pattern's CPU time grows much faster than the text, if there is one.

    The wall clock only picks the few floods that are worth measuring, so a busy machine cannot fail a pattern.
    """
    suspects = []
    for flood in floods(use.pattern):
        try:
            if _wall_cost(use, flood) > SIEVE_SECONDS_A_CHARACTER:
                suspects.append(flood)
        except TimeoutError:
            return flood
    suspects.sort(key=lambda flood: _wall_cost(use, flood), reverse=True)
    for flood in suspects[:2]:
        if all(_is_slower_than_linear(use, flood) for _ in range(2)):
            return flood
    return None


def _wall_cost(use, flood):
    text = flood.text(SIEVE_LENGTH)
    started = time.perf_counter()
    with _cpu_limit():
        use.apply(text)
    return (time.perf_counter() - started) / len(text)


@contextmanager
def _cpu_limit():
    """Raises `TimeoutError` in a match that would never end."""

    def give_up(*_):
        raise TimeoutError

    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, MOST_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _is_slower_than_linear(use, flood):
    small = _cpu_seconds(use, flood.text(SMALL_LENGTH))
    if small > 0.3:
        return True  # Worse than quadratic, and the larger text would take hours.
    large_text = flood.text(GROWTH * SMALL_LENGTH)
    # One bounded match can take all of the small text in next to no time, so the ratio alone proves nothing.
    return _cpu_seconds(use, large_text) > max(MOST_SLOWDOWN * small, SIEVE_SECONDS_A_CHARACTER * len(large_text))


def _cpu_seconds(use, text):
    """Returns the CPU time of one application, from enough of them for a coarse clock."""
    started = time.thread_time()
    rounds = 0
    while time.thread_time() - started < 0.02:
        use.apply(text)
        rounds += 1
    return (time.thread_time() - started) / rounds
