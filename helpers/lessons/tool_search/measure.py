"""What lesson 1 measures with no language model: which tools are offered, and what they cost."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import mean

from strands.models.openai import OpenAIModel
from strands.types.tools import ToolSpec

from helpers.compare import MEASURED
from helpers.compare.charts import COLOURS, MARKERS, image, new_axes
from helpers.compare.views import Shown
from helpers.embeddings import embed_cached
from helpers.fixes.tool_search import ToolIndex, ToolSelection
from helpers.fixes.tool_search.formats import Labelled, read_requests
from helpers.fixes.tool_search.menu import Menu
from helpers.fixes.tool_search.scoring import baseline, recall
from helpers.models.recordings import without_call_ids
from helpers.models.scripted import Scripted
from helpers.paths import DATA
from helpers.tokens import count_tokens
from helpers.travel.selection import GOES_WITH, LEADS_TO, tool_examples
from helpers.travel.tools import travel_tools
from helpers.travel.world import World

REQUESTS = DATA / "tool_requests.jsonl"
KINDS = ("clear", "ambiguous", "follow-up", "multi-intent")


def descriptions() -> dict[str, str]:
    return {tool.tool_name: tool.tool_spec["description"] for tool in travel_tools(World())}


def schema_tokens(specs: Sequence[ToolSpec]) -> int:
    """The tokens in the `tools` field of the request that Strands sends to an OpenAI-compatible server."""
    return count_tokens(OpenAIModel(model_id="any").format_request([], list(specs)).get("tools") or [])


@dataclass(frozen=True)
class Offers:
    """The tools that one method offers for each labelled request."""

    labelled: list[Labelled]
    names: list[list[str]]
    tokens: list[int]

    def recall(self, kind: str = "", split: str = "") -> float:
        rows = [i for i, item in enumerate(self.labelled) if kind in item.kind and split in item.split]
        return recall([self.labelled[i] for i in rows], [self.names[i] for i in rows])

    @property
    def mean_tokens(self) -> int:
        return round(mean(self.tokens))


def measure_offers(ks: Sequence[int] = (3,)) -> dict[str, dict[int, Offers]]:
    """By method, then k. Selection's tokens include `find_tools`."""
    tools = descriptions()
    labelled = read_requests(REQUESTS, tools)
    requests = [item.request for item in labelled]
    specs = {tool.tool_name: tool.tool_spec for tool in (*travel_tools(World()), *ToolSelection().tools)}
    tokens = cache(lambda names: schema_tokens([specs[name] for name in names]))
    nearest = baseline(tools, requests, max(ks))
    votes = ToolIndex(tools, tool_examples()).vote(requests, max(ks), embed_cached)
    methods: dict[str, Callable[[int], list[list[str]]]] = {
        "all 29 tools": lambda k: [list(tools)] * len(requests),
        "plain top k": lambda k: [names[:k] for names in nearest],
        "selection": lambda k: [
            [*names, "find_tools"]
            for names in map(Menu([specs[n] for n in tools], k, GOES_WITH, LEADS_TO).offer, requests, votes)
        ],
    }
    return {
        method: {k: Offers(labelled, names := choose(k), [tokens(tuple(n)) for n in names]) for k in ks}
        for method, choose in methods.items()
    }


def headline(offers: dict[str, dict[int, Offers]], k: int = 3) -> list[dict[str, str | int]]:
    """For each method, the share of each kind of request that got all its tools, and the cost."""
    return [
        {"method": method.replace("top k", f"top {k}")}
        | {kind: f"{by_k[k].recall(kind):.0f}%" for kind in KINDS}
        | {"schema tokens": by_k[k].mean_tokens}
        | {"times fewer": f"{offers['all 29 tools'][k].mean_tokens / by_k[k].mean_tokens:.1f}"}
        for method, by_k in offers.items()
    ]


def recall_chart(offers: dict[str, dict[int, Offers]]) -> Shown:
    """Recall against tokens, with each point's k beside it."""
    axes, points = new_axes(title := "Recall against cost, for each k", MEASURED, height=4), []
    for method, colour, marker in zip(("plain top k", "selection"), COLOURS, MARKERS, strict=False):
        line = {k: (offered.mean_tokens, offered.recall()) for k, offered in offers[method].items()}
        axes.plot(*zip(*line.values(), strict=True), label=method, color=colour, marker=marker)
        for k, (tokens, share) in line.items():
            axes.annotate(f"k={k}", (tokens, share), (4, -13), textcoords="offset points", size=9)
            points.append(f"{method} with k={k}: {share:.0f}% for {tokens} tokens")
    axes.set(xlabel="schema tokens a call", ylabel="requests offered all their tools, %", ylim=(0, 104))
    axes.margins(x=0.08)
    axes.grid(alpha=0.25)
    axes.legend(frameon=False, loc="lower right")
    return image(axes, f"Line chart. {title} ({MEASURED}). {'; '.join(points)}.")


def input_tokens(model: Scripted) -> dict[str, int]:
    """The tokens in all the requests that a script was sent, as a server would get them."""
    tokens = {"schemas": 0, "messages": 0}
    for sent in model.sent:
        tokens["schemas"] += schema_tokens(sent.tools)
        messages = OpenAIModel.format_request_messages(sent.messages, sent.system)
        tokens["messages"] += count_tokens(without_call_ids(messages))
    return tokens
