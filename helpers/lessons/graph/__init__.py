"""Lesson 2: an agent that searches the FAQ texts against one that queries the graph."""

from helpers.compare import Arm
from helpers.lessons.graph.retrieval import search_tool
from helpers.travel.agent import travel_agent
from helpers.travel.graph import hotel_graph_tool

ARMS: dict[str, Arm] = {
    "vector RAG": lambda model, world: travel_agent(model, [search_tool()]),
    "graph": lambda model, world: travel_agent(model, [hotel_graph_tool()]),
}
