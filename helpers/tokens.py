"""Counting tokens with one named tokenizer, so that sizes compare across models."""

import json
from functools import cache
from typing import Any

from tokenizers import Tokenizer

from helpers.hub import load_pretrained

TOKENIZER = "HuggingFaceTB/SmolLM3-3B"


@cache
def _tokenizer() -> Tokenizer:
    from huggingface_hub import hf_hub_download

    return Tokenizer.from_file(load_pretrained(hf_hub_download, TOKENIZER, filename="tokenizer.json"))


def count_tokens(value: Any) -> int:
    """The tokens in a text, or in any other value written as compact JSON."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return len(_tokenizer().encode_batch_fast([text], add_special_tokens=False)[0])
