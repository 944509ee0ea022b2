"""The lessons' recorded runs, on a machine whose arithmetic differs from the one that recorded them."""

import numpy as np
import pytest

from helpers import embeddings
from helpers.compare import compare, load_cases, spread
from helpers.lessons import arms_of
from helpers.models import get_model

NOISE = 1e-5  # Two processors' embeddings differ by about a hundredth of this.


def sample(lesson):
    return compare(spread(load_cases(lesson, "headline"), 4), arms_of(lesson), get_model())


@pytest.mark.parametrize("lesson", [1, 2])
def test_float_noise_in_the_embeddings_changes_no_request(lesson, monkeypatch):
    """A request that changed would not be found, and the comparison would raise."""
    clean, random, encoder = sample(lesson).table().text, np.random.default_rng(0), embeddings.encoder
    disturbed = []

    class Noisy:
        def __init__(self, name):
            self.name = name

        def encode(self, texts, **options):
            vectors = encoder(self.name).encode(texts, **options)
            disturbed.extend(texts)
            return vectors + random.normal(0, NOISE, vectors.shape).astype(np.float32)

    monkeypatch.setattr(embeddings, "encoder", Noisy)
    assert [sample(lesson).table().text for _ in range(2)] == [clean] * 2 and disturbed


@pytest.mark.parametrize("lesson", [3, 4, 5, 6])
def test_a_replay_runs_the_tools_for_real_and_gives_the_same_runs_again(lesson):
    first, second = (sample(lesson).runs_of(list(arms_of(lesson))[-1]) for _ in range(2))
    assert [run.turns for run in first] == [run.turns for run in second]
    assert any(call.ok for run in first for call in run.calls)
