"""The check by two more agents. Code gives each its question, so neither can be skipped or kept in the dark.

The validator judges one claim at a time. The critic looks for a part of the request that was dropped.
"""

import logging
import re
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from helpers.account import action_of
from helpers.calls import Write, Writes, declarations
from helpers.errors import CourseError
from helpers.fixes.validation.check import worked_out
from helpers.fixes.validation.evidence import Evidence
from helpers.fixes.validation.excerpts import Records, claims, words

if TYPE_CHECKING:
    from strands.models import Model

NO_VERDICT = "A reviewer gave no readable verdict."
NOTHING_ELSE = "Nothing was done just now except what the receipt shows."


async def review(draft: str, evidence: Evidence, model: Model, writes: Writes | None = None) -> list[str]:
    """The reasons not to send this draft as it is. Anything short of a clear answer is a reason."""
    if writes is None:
        writes = evidence.writes
    else:
        declared = declarations(writes)
        calls, earlier = ([c.under(declared) for c in made] for made in (evidence.calls, evidence.earlier))
        evidence = replace(evidence, calls=calls, earlier=earlier)
    return await validate(draft, evidence, model) or await criticise(draft, evidence, model, writes)


async def validate(draft: str, evidence: Evidence, model: Model) -> list[str]:
    """The first claim that the records do not back. A small model cannot add, so code checks the sums."""
    records, sums = Records(evidence, draft), worked_out(draft, evidence)
    for claim in claims(draft):
        shown = records.about(claim)
        if its_sums := [amount for amount in sums if amount in claim]:
            shown += f"\n- Correctly worked out from these: {', '.join(its_sums)}"
        verdict = _verdict(await _ask(model, "validator", shown, f"Statement: {claim}"))
        if verdict not in ("true", "other"):
            return [f'The results do not back this: "{claim}"' if verdict == "false" else NO_VERDICT]
    return []


async def criticise(draft: str, evidence: Evidence, model: Model, writes: Writes) -> list[str]:
    """A sentence for each change that was asked for, and that no call tried and the draft does not mention.

    A small model that is asked whether a task was done says yes. So it only lists the tasks, and code counts
    the calls. Each sentence comes from that count, and is true even if the list is wrong.
    """
    tools = {name: write for name, write in declarations(writes).items() if isinstance(write, Write)}
    asks_first = "?" in draft and not evidence.calls  # Then nothing has been dropped yet.
    if asks_first or not (tools and evidence.request):
        return []
    answer = await _ask(model, "critic", f"Tools: {', '.join(sorted(tools))}", f"Message: {evidence.request}")
    tasks = re.findall(r"^\W*([\w.-]+): *(.+)", re.sub("[*`]", "", answer), re.MULTILINE)
    if not tasks and _verdict(answer) != "none":
        return [NO_VERDICT]
    made = [call for call in evidence.calls if call.tool in tools]
    tried, covered = Counter(call.tool for call in made), words(" ".join(f"{c.tool} {c.input}" for c in made))
    untried = Counter(tool for tool, _ in tasks if tool in tools) - tried
    found = []
    for tool, task in tasks:
        its_own = words(f"{tool} {task}") - covered
        if tool in untried and (its_own or not tried[tool]) and not its_own & words(draft):
            action = tools[tool].action or action_of(tool)
            found.append(NOTHING_ELSE if tried[tool] else f"No attempt was made just now to {action}.")
    return list(dict.fromkeys(found))


async def _ask(model: Model, role: str, case: str, question: str) -> str:
    """A new agent's answer, or nothing. It has no tools, and has read only its worked examples."""
    from strands import Agent
    from strands.types.exceptions import MaxTokensReachedException

    examples: Any = []
    for example in _roles()[role]["examples"]:
        examples.append({"role": "user", "content": [{"text": f"{example['case']}\n\n{example['ask']}"}]})
        examples.append({"role": "assistant", "content": [{"text": example["answer"]}]})
    agent = Agent(model, examples, system_prompt=_roles()[role]["prompt"], name=role, callback_handler=None)
    try:
        result = await agent.invoke_async(f"{case}\n\n{question}", limits={"turns": 1})
    except CourseError:  # A bad setting has to be seen.
        raise
    except MaxTokensReachedException:  # An answer that is cut off is no verdict, and no fault to log.
        return ""
    except Exception as error:
        logging.getLogger(__name__).warning("The %s failed: %s", role, type(error).__name__)
        return ""
    return str(result).rpartition("</think>")[2].strip() if result.stop_reason == "end_turn" else ""


def _verdict(answer: str) -> str:
    """The first word, if it stands alone: "True. The record shows it" has one, and "true if…" has none."""
    match = re.match(r"\W*(\w+)[*\"'` ]*(?:$|[\n.:—])", answer)
    return match[1].lower() if match else ""


@cache
def _roles() -> dict[str, Any]:
    return yaml.safe_load(Path(__file__).with_name("reviewers.yaml").read_text(encoding="utf-8"))
