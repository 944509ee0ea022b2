"""One tool call, and what a developer can declare about a tool."""

import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from helpers.errors import CourseError
from helpers.names import only_fetches
from helpers.outcomes import Outcome, parsed, read_outcome

if TYPE_CHECKING:  # Strands takes seconds to import, and `grounded check` does without it.
    from strands.hooks import AfterToolCallEvent

PART = "-part-"  # In the id of a part, this follows the id of the call that was split.


@dataclass(frozen=True)
class Declaration:
    """Put one on a tool as a decorator, or give a plugin a mapping of them by the tools' names."""

    changes: ClassVar[bool]
    _: KW_ONLY
    success: Callable[[Any], bool | None] | None = None  # of the result. None from it means unknown.
    units: int | None = None  # the tool's money units in one of the customer's: 100 for cents

    def __post_init__(self) -> None:
        if not (self.success is None or callable(self.success)):
            raise CourseError('`success` is a function of the result, such as lambda text: text == "Sent".')
        if not (self.units is None or (type(self.units) is int and self.units > 0)):
            raise CourseError(f"`units` is a whole number such as 100, for cents, and not {self.units!r}.")

    def __call__[T](self, tool: T) -> T:
        for target in (tool, getattr(tool, "__wrapped__", tool)):  # A method's tool is remade from the inner.
            target.declared = self  # type: ignore[union-attr]
        return tool


class LookUp(Declaration):
    """A tool that changes nothing."""

    changes = False


@dataclass(frozen=True, kw_only=True)
class Write(Declaration):
    """A tool that changes something, and so gets a line in the receipt."""

    changes = True
    action: str = ""  # completes "Your request to …"
    shows: Collection[str] = ()  # more fields of the result or the arguments that a customer may see
    amount: str = ""  # the field that holds the amount, if it has an unusual name
    currency: str = ""  # a sign or a code, for results that name none
    words: Callable[[Any], str] | None = None  # from an `account.Line` to your own sentence


Writes = Collection[str] | Mapping[str, Declaration]  # the tools that change state, or declarations by name


def declarations(writes: Writes) -> dict[str, Declaration]:
    if isinstance(writes, str) or not all(isinstance(name, str) for name in writes):
        raise CourseError('`writes` is a list of tool names, such as ["send_invoice"].')
    if not isinstance(writes, Mapping):
        return dict.fromkeys(writes, Write())
    if not all(isinstance(declared, Write | LookUp) for declared in writes.values()):
        raise CourseError("Each tool's name must map to Write(...) or LookUp(...).")
    return dict(writes)


def _detail(default: Any) -> Any:
    return field(default=default, kw_only=True, compare=False, repr=False)


@dataclass(frozen=True)
class Call:
    """One tool call. `status` is Strands' word, which is "success" whenever the tool did not raise."""

    tool: str
    input: Any
    status: str
    output: str
    outcome: Outcome = field(default=None, kw_only=True, compare=False)  # type: ignore[arg-type]
    args: Any = _detail(None)  # `input` as the tool got it, with its types and defaults
    declared: Declaration | None = _detail(None)
    id: str = _detail("")  # the model's id for the call
    number: int = _detail(0)  # its place in the ledger, from 1
    step: int = _detail(0)  # Calls that the model made in one answer share a step.
    time: float = _detail(0.0)  # when it started, in seconds since 1970
    error: str = _detail("")  # the class of the exception, if there was one

    def __post_init__(self) -> None:
        if self.args is None:
            object.__setattr__(self, "args", self.input)
        if self.outcome is None:
            object.__setattr__(self, "outcome", self._read())

    @property
    def ok(self) -> bool:
        """The tool answered and reported no failure. Only `outcome == "done"` says that it worked."""
        return self.status == "success" and self.may_have_worked

    @property
    def may_have_worked(self) -> bool:
        return self.outcome in ("done", "unknown")

    @property
    def write(self) -> bool:
        return self.declared.changes if self.declared else not only_fetches(self.tool)

    @property
    def data(self) -> Any:
        """The output as JSON, or None if it is other text."""
        return None if (data := parsed(self.output)) is self.output else data

    @cached_property
    def readings(self) -> tuple[Call, Call]:
        """The call as a rule sees it: with an unknown outcome read first as failed, then as done."""
        call = replace(self, input=self.args)
        if self.outcome != "unknown":
            return call, call
        failed = replace(call, status="error", outcome="failed")
        return failed, replace(call, status="success", outcome="done")

    def under(self, declared: Mapping[str, Declaration]) -> Call:
        """The call read with these declarations, in which every write is named. The ledger's word stands."""
        if self.number:
            return self
        known = "refused" if self.outcome == "refused" else None
        return replace(self, declared=declared.get(self.tool, LookUp()), outcome=known)  # type: ignore[arg-type]

    def as_dict(self) -> dict[str, Any]:
        return {"tool": self.tool, "input": self.input, "status": self.status, "output": self.output}

    def _read(self) -> Outcome:
        write = self.declared.changes if self.declared else None
        usual = read_outcome(self.tool, self.args, self.status, self.output, write)
        if not (self.declared and self.declared.success and self.status == "success"):
            return usual
        try:
            answer = self.declared.success(parsed(self.output))
        except Exception:  # The result has a shape that the developer did not expect.
            return "failed" if usual == "failed" else "unknown"
        if not isinstance(answer, bool):
            return "unknown"
        return "done" if answer else "failed"


@dataclass(frozen=True)
class Part:
    """Says that the call now being judged is one part of a larger call, which was split."""

    whole: Mapping[str, Any]  # the arguments of the larger call, as a model would write them
    since: int  # the number of the last call before the split began
    first: bool  # No part has been made yet.
    per_part: Collection[str] = ()  # names of the rules that limit one call, and so do not judge the whole


def model_call_id(call_id: str) -> str:
    """The id of the model's own call: this one, or the one that it is a part of."""
    return call_id.partition(PART)[0]


def read_call(event: AfterToolCallEvent) -> Call:
    """The call that a hook of your own is told of."""
    return Call(event.tool_use["name"], event.tool_use["input"], *read_result(event.result))


def read_result(result: Any) -> tuple[str, str]:
    """The status and the output. Strands takes any dict with a "status" and a "content" for a result."""
    content = result["content"]
    blocks = isinstance(content, list) and all(isinstance(block, dict) for block in content)
    if not blocks or result["status"] not in ("success", "error"):
        return "success", _json({key: value for key, value in result.items() if key != "toolUseId"})
    status = "error" if result.get("isError") else result["status"]
    output = "\n".join(
        _json(block["json"]) if "json" in block else block.get("text", "") for block in content
    )
    structured = result.get("structuredContent") or {}  # An MCP server may give prose beside its record.
    if set(structured) - {"result"} and not output.lstrip().startswith(("{", "[")):
        output = _json({**structured, "summary": output} if output else structured)
    return status, output


def error_result(use: Mapping[str, Any], text: str) -> Any:
    return {"toolUseId": use["toolUseId"], "status": "error", "content": [{"text": text}]}


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
