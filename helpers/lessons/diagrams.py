"""The diagram of each mechanism, in the order of the lessons."""

from itertools import pairwise

from helpers.compare import diagram
from helpers.compare.views import Shown


def selection() -> Shown:
    boxes = {"Request": (0, 0), "Index": (1, 0), "Model": (2, 0), "Tool": (3, 0), "All 29 tools": (1, 1)}
    arrows = [
        ("Request", "Index", "embedded"),
        ("All 29 tools", "Index", "embedded once"),
        ("Index", "Model", "the nearest 3"),
        ("Model", "Tool", "call"),
    ]
    return diagram(boxes, arrows, "The index chooses a few tools, and the model one of those", fix=["Index"])


def graphrag() -> Shown:
    rag = ["Search", "Three pages", "Model\nestimates"]
    graph = ["Model fills\nin a form", "Database reads\nevery hotel", "Model\nreports"]
    boxes = {name: (x, float(y)) for y, row in enumerate((rag, graph)) for x, name in enumerate(row, 1)}
    arrows = [*pairwise(["Question", *rag]), *pairwise(["Question", *graph])]
    title = "Vector RAG (above) and GraphRAG (below)"
    return diagram({"Question": (0, 0.5)} | boxes, arrows, title, fix=graph[:2])


def swarm() -> Shown:
    team = {"User": (0, 0), "Executor": (1, 0), "Validator": (2, 0), "Critic": (3, 0)}
    arrows = [
        ("User", "Executor"),
        ("Executor", "Tools", "calls"),
        ("Tools", "Executor", "results"),
        ("Executor", "Validator", "hands off"),
        ("Validator", "Critic", "hands off"),
        ("Critic", "Reply"),
    ]
    title = "A Swarm: each agent chooses to pass the work on"
    return diagram(team | {"Tools": (1, 1), "Reply": (3, 1)}, arrows, title, fix=["Validator", "Critic"])


def validation() -> Shown:
    ours = {"Ledger": (1, 0), "Receipt": (2, 0), "Check": (1, 1), "Reply from the ledger": (1, 2)}
    arrows = [
        ("Model", "Tools", "calls"),
        ("Tools", "Ledger"),
        ("Ledger", "Check", "evidence"),
        ("Ledger", "Receipt"),
        ("Model", "Check", "draft"),
        ("Check", "Model", "reasons"),
        ("Check", "User", "passes"),
        ("Receipt", "User"),
        ("Check", "Reply from the ledger", "fails every try"),
        ("Reply from the ledger", "User"),
    ]
    boxes = ours | {"Tools": (0, 0), "Model": (0, 1), "User": (2, 1)}
    return diagram(boxes, arrows, "The plugin: code decides what reaches the user", fix=list(ours))


def guard() -> Shown:
    ours = {"Hook": (2, 0), "Rules in Python": (2, 1)}
    arrows = [
        ("User", "Model", "request"),
        ("Model", "Hook", "proposed call"),
        ("Hook", "Model", "a rule fails: why"),
        ("Hook", "Tool", "all rules hold"),
        ("Rules in Python", "Hook", "true or false"),
    ]
    boxes = ours | {"User": (0, 0), "Model": (1, 0), "Tool": (3, 0)}
    return diagram(boxes, arrows, "Every call passes the hook on its way to a tool", fix=list(ours))


def steering() -> Shown:
    boxes = {"Model": (0, 0), "Steering": (1, 0), "Guard": (2, 0), "Tool": (3, 0), "Person": (1, 1)}
    arrows = [
        ("Model", "Steering", "book 15"),
        ("Steering", "Model", "guide: try 10 + 5"),
        ("Steering", "Guard", "repair: 10, then 5"),
        ("Guard", "Tool", "hard rules hold"),
        ("Steering", "Person", "hand over"),
    ]
    title = "Steering stands before the guard, and never in its place"
    return diagram(boxes, arrows, title, fix=["Steering"])


def harness() -> Shown:
    boxes = {"request": (0, 1), "budget": (1, 1), "agent, with\nthe five fixes": (2, 1)}
    boxes |= {"review gate": (3, 1), "reply": (4, 1), "memory": (1, 0), "retries": (2, 0), "provider": (3, 0)}
    boxes |= {"audit log": (1, 2), "timeout": (2, 2), "tools": (3, 2)}
    request, budget, agent, gate, reply, memory, retries, provider, log, timeout, tools = boxes
    arrows = [(request, budget), (budget, agent), (agent, gate), (gate, reply), (memory, agent), (agent, log)]
    arrows += [(agent, retries), (retries, provider), (agent, timeout), (timeout, tools)]
    return diagram(boxes, arrows, "Around the agent", fix=[budget, gate, memory, retries, log, timeout])
