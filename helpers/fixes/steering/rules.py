"""Steering rules, and reading them from YAML. Whatever is not understood is an error, never skipped."""

import difflib
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import yaml
from strands.types.tools import AgentTool

from helpers.errors import CourseError

ACTIONS = ("handover", "block", "guide", "repair", "off")  # of the rules that a call breaks, the first wins
BOUNDS = ("max", "min", "max_total")
KEYS = ("name", "tool", "argument", *BOUNDS, "per", "when", "action", "message", "recommend")
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,99}")  # what Agent Control accepts
NUMBER = re.compile(r"(0|[1-9]\d{0,14})(\.\d{1,2})?")  # 1.000 and 1,000 could each mean two things

Arguments = Mapping[str, Any]
Check = Callable[[Arguments], str | None]  # returns what it found and what would work instead, or None


@dataclass(frozen=True)
class Rule:
    """A call to `tool` breaks this rule if `argument` is past `limit`, or if the check named `when` fires."""

    name: str
    tool: str
    action: str
    message: str
    argument: str = ""
    bound: str = "max"  # which of BOUNDS the limit is
    limit: float = 0
    per: str = ""  # A total is kept for each value of this argument.
    when: str = ""
    recommend: str = ""

    def broken_by(
        self, arguments: Arguments, findings: Collection[str], earlier: Sequence[Arguments]
    ) -> bool:
        if self.when:
            return self.when in findings
        if self.bound == "max_total":
            return self.total(arguments, earlier) > self.limit
        if (value := arguments.get(self.argument)) is None:
            return False
        return value < self.limit if self.bound == "min" else value > self.limit

    def total(self, arguments: Arguments, earlier: Sequence[Arguments]) -> float:
        """With this call. A negative amount takes nothing off, and a call that names no group is in all."""
        total = 0.0
        for call in (*earlier, arguments):
            groups = {str(c[self.per]).strip().casefold() for c in (call, arguments) if self.per in c}
            if len(groups) <= 1 and self.argument in call:
                total += max(0, call[self.argument] or 0)
        return round(total, 6)  # 0.1 + 0.2 is not over 0.3

    @property
    def text(self) -> str:
        return self.message.replace(f"{{{self.bound}}}", f"{self.limit:,.15g}")


@dataclass(frozen=True)
class Terms:
    """What a rule may say of one tool. A misspelt name would make a rule that never fires."""

    tool: AgentTool
    checks: Collection[str] = ()
    splits: str | None = None  # the argument that code knows how to split

    def arguments(self, *types: str) -> list[str]:
        """The names of the tool's arguments: all of them, or those of these JSON types."""
        properties = self.tool.tool_spec["inputSchema"]["json"].get("properties", {})
        return [name for name, schema in properties.items() if not types or _is_of(schema, types)]


Vocabulary = Mapping[str, Terms]  # by tool name


def parse_rules(text: str, origin: str, vocabulary: Vocabulary) -> tuple[Rule, ...]:
    """The rules in a YAML or JSON text, or a `CourseError` that names the line."""
    text = text.replace("\N{NO-BREAK SPACE}", " ")  # pasted from a web page, and invisible
    try:
        # Nodes keep their lines, and their text as typed: YAML would read `off` as false and `010` as 8.
        root = yaml.compose(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        listed = _mapping(root, ("rules",)).get("rules") if root else None
        if not isinstance(listed, yaml.SequenceNode) or not listed.value:
            raise _fault(listed or root, "expected `rules:` and under it at least one rule")
        rules: dict[str, Rule] = {}
        for node in listed.value:
            rule = _rule(node, vocabulary)
            if rules.setdefault(rule.name, rule) is not rule:
                raise _fault(node, f"two rules are named {rule.name!r}")
    except yaml.MarkedYAMLError as error:
        marks = [mark.line + 1 for mark in (error.problem_mark, error.context_mark) if mark] or [1]
        context = f" ({error.context} on line {marks[-1]})" if error.context else ""
        tabs = " Indent with spaces, not tabs." if re.search(r"^ *\t", text, re.MULTILINE) else ""
        raise CourseError(f"{origin}, line {marks[0]}: {error.problem}{context}.{tabs}") from None
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        raise CourseError(f"{origin}, line {line}: {error.reason}.") from None
    return tuple(rules.values())


def _rule(node: yaml.Node, vocabulary: Vocabulary) -> Rule:
    given = _mapping(node, KEYS)
    trigger = _trigger(node, given)
    fields: dict[str, Any] = {key: _text(value, key) for key, value in given.items()}
    if not NAME.fullmatch(fields["name"]):
        raise _fault(given["name"], "a name is letters, digits, dashes and underscores, such as large-party")
    fields["action"] = _one_of(given["action"], "action", ACTIONS)
    fields["tool"] = _one_of(given["tool"], "tool", vocabulary)
    terms = vocabulary[fields["tool"]]
    if "when" in given:
        fields["when"] = _one_of(given["when"], f"check for {fields['tool']}", terms.checks)
    else:
        numbers = terms.arguments("integer", "number")
        fields["argument"] = _one_of(given["argument"], f"number argument of {fields['tool']}", numbers)
        if not NUMBER.fullmatch(limit := fields.pop(trigger)):
            raise _fault(given[trigger], f"`{trigger}` must be a plain number like 10 or 9.50, not {limit!r}")
        fields["bound"], fields["limit"] = trigger, float(limit)
    if "per" in given:
        fields["per"] = _one_of(given["per"], f"argument of {fields['tool']}", terms.arguments())
    rule = Rule(**fields)
    can_split = trigger == "max" and rule.argument == terms.splits
    if rule.action == "repair" and not can_split:
        raise _fault(given["action"], "there is no repair for this rule. Use guide, block or handover")
    if rule.action in ("guide", "repair") and can_split and rule.limit < 1:
        raise _fault(given["max"], "nothing can be split into parts of less than 1")
    return rule


def _trigger(node: yaml.Node, given: Mapping[str, yaml.Node]) -> str:
    """The key that makes this rule fire: `when`, or one of BOUNDS. The keys that it needs must be there."""
    triggers = [key for key in (*BOUNDS, "when") if key in given]
    trigger = triggers[-1] if triggers else "max"
    if len(triggers) > 1 or (trigger == "when" and "argument" in given):
        raise _fault(given[trigger], "a rule has `when`, or `argument` and one of " + ", ".join(BOUNDS))
    if "per" in given and trigger != "max_total":
        raise _fault(given["per"], "`per` goes with `max_total`")
    needed = ["when"] if trigger == "when" else ["argument", trigger]
    for key in ("name", "tool", "action", "message", *needed):
        if key not in given:
            raise _fault(node, f"this rule has no `{key}`")
    return trigger


def _mapping(node: yaml.Node, keys: Collection[str]) -> dict[str, yaml.Node]:
    if not isinstance(node, yaml.MappingNode):
        raise _fault(node, f"expected lines like `{next(iter(keys))}: ...`, with a space after the colon")
    found: dict[str, yaml.Node] = {}
    for key_node, value in node.value:
        key = _one_of(key_node, "key", keys)
        if key in found:
            raise _fault(key_node, f"`{key}` is given twice. Each rule starts with a dash")
        found[key] = value
    return found


def _one_of(node: yaml.Node, kind: str, known: Collection[str]) -> str:
    word = _text(node, kind)
    folded = {name.casefold(): name for name in known}
    if word.casefold() in folded:
        return word if word in known else folded[word.casefold()]
    choices = difflib.get_close_matches(word[:100], known) or list(known)
    hint = f"Use {' or '.join(choices)}" if choices else "There are none"
    raise _fault(node, f"{word!r} is not a known {kind}. {hint}")


def _text(node: yaml.Node, kind: str) -> str:
    if not isinstance(node, yaml.ScalarNode) or not node.value.strip():
        raise _fault(node, f"expected one value for the {kind}")
    return " ".join(node.value.split())


def _fault(node: yaml.Node | None, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark if node else None)


def _is_of(schema: Any, types: Collection[str]) -> bool:
    if not isinstance(schema, dict):
        return False
    declared = schema.get("type")
    kinds = declared if isinstance(declared, list) else [declared]
    return any(kind in types for kind in kinds) or any(_is_of(one, types) for one in schema.get("anyOf", ()))
