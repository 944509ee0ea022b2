"""Retrieval against the graph, with no language model on either side."""

from collections.abc import Sequence
from statistics import mean
from typing import Any

from helpers.embeddings import embed_cached
from helpers.fixes.graph import QueryError, Store, guarded_query
from helpers.fixes.graph.embedded import EmbeddedStore
from helpers.fixes.graph.matches import NO_MATCH
from helpers.lessons.graph.questions import Answer, OpenQuestion, Question
from helpers.lessons.graph.retrieval import FaqIndex
from helpers.progress import progress
from helpers.tokens import count_tokens
from helpers.travel.faq import write_faqs
from helpers.travel.graph import hotel_graph
from helpers.travel.hotels import Hotel, sample_hotels
from helpers.travel.invent import invent_hotels

Questions = Sequence[Question | OpenQuestion]
GRAPH = "graph, reference Cypher"


def graph_answer(store: Store, question: Question | OpenQuestion) -> tuple[Answer | None, Any]:
    """The reference query's answer, and the result that a model would read. A failure is no answer at all."""
    if question.cypher is None:
        return None, ""
    try:
        result = guarded_query(store, question.cypher)
    except QueryError as error:
        return (frozenset() if NO_MATCH in str(error) else None), str(error)
    return frozenset(cell for row in result["rows"] for cell in row.values() if cell is not None), result


def retrieve(questions: Questions, hotels: Sequence[Hotel]) -> list[list[int]]:
    return FaqIndex(write_faqs(hotels)).ranked(embed_cached([question.text for question in questions]))


def contest(questions: Questions, store: Store, ks: Sequence[int] = (3, 10, 50)) -> list[dict[str, Any]]:
    """A row for each method: its right answers of each kind, and the tokens that a model must read."""
    hotels = sample_hotels()
    sizes = [count_tokens(faq) for faq in write_faqs(hotels)]
    rankings = retrieve(questions, hotels)
    methods: dict[str, list[tuple[Answer | None, int]]] = {
        f"RAG, top {k}": [
            (question.answer([hotels[place] for place in ranking[:k]]), sum(sizes[p] for p in ranking[:k]))
            for question, ranking in zip(questions, rankings, strict=True)
        ]
        for k in ks
    }
    answers = (graph_answer(store, question) for question in progress(questions, "Querying"))
    methods[GRAPH] = [(answer, count_tokens(result)) for answer, result in answers]
    kinds = [question.kind for question in questions]
    rows = []
    for method, results in methods.items():
        right = [
            kind
            for kind, question, (answer, _) in zip(kinds, questions, results, strict=True)
            if answer is not None and question.accepts(answer, hotels)
        ]
        scores = {kind: f"{right.count(kind)}/{kinds.count(kind)}" for kind in kinds}
        tokens = mean(size for _, size in results if size)
        rows.append({"method": method, **scores, "tokens to read": int(round(tokens, -1))})
    return rows


def growth(
    questions: Questions, sizes: Sequence[int] = (10, 30, 100, 300), ks: Sequence[int] = (3, 10, 50)
) -> dict[str, dict[int, float]]:
    """How far off the counts are, as a percentage of the true count, on corpora of each size."""
    counts = [question for question in questions if question.kind == "count"]
    errors: dict[str, dict[int, float]] = {}
    for size in progress(sizes, "Growing"):
        hotels = invent_hotels(size)
        asked = [question for question in counts if question.answer(hotels) != {0}]
        rankings, store = retrieve(asked, hotels), EmbeddedStore(hotel_graph(hotels))
        answers: dict[str, list[Any]] = {
            f"RAG, top {k}": [
                q.answer([hotels[p] for p in r[:k]]) for q, r in zip(asked, rankings, strict=True)
            ]
            for k in ks
        }
        answers[GRAPH] = [graph_answer(store, question)[0] for question in asked]
        store.close()
        for method, given in answers.items():
            misses = (
                abs(1 - sum(a or ()) / sum(q.answer(hotels))) for q, a in zip(asked, given, strict=True)
            )
            errors.setdefault(method, {})[size] = round(100 * mean(misses))
    return errors
