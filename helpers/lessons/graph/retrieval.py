"""The vector RAG arm. Each paragraph is indexed under its hotel's name, and a hit brings the whole FAQ."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from strands import tool
from strands.tools.decorator import DecoratedFunctionTool

from helpers.embeddings import embed, embed_cached
from helpers.travel.faq import sample_faqs


class FaqIndex:
    def __init__(self, faqs: Sequence[str]) -> None:
        self.faqs = faqs
        parts = [faq.split("\n\n") for faq in faqs]
        self.chunks = [f"{heading}\n{text}" for heading, *texts in parts for text in texts]
        self.owners = [place for place, (_, *texts) in enumerate(parts) for _ in texts]
        vectors = embed_cached(self.chunks)
        import faiss

        self.index = faiss.IndexFlatIP(vectors.shape[1])  # exact search, so the index loses nothing
        self.index.add(vectors)

    def ranked(self, vectors: np.ndarray) -> list[list[int]]:
        """For each question's vector, the places of all the FAQs, nearest first."""
        _, nearest = self.index.search(vectors, len(self.chunks))
        return [list(dict.fromkeys(self.owners[chunk] for chunk in row)) for row in nearest.tolist()]

    def search(self, question: str, k: int = 3) -> list[str]:
        return [self.faqs[place] for place in self.ranked(embed([question]))[0][:k]]


@cache
def sample_index() -> FaqIndex:
    return FaqIndex(sample_faqs())


def search_tool(k: int = 3) -> DecoratedFunctionTool:
    @tool
    def search_faqs(query: str) -> dict:
        """Search our hotels' pages, which give each one's city, rating, amenities and room prices.

        Call this first for any question about hotels.

        Args:
            query: What to look for.
        """
        return {"closest": sample_index().search(query, k)}

    return search_faqs
