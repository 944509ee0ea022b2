"""Which model answers: SmolLM3-3B, unless the settings name another. docs/models.md has the rules.

A provider's SDK is imported only when its model is chosen.
"""

import re
from typing import TYPE_CHECKING

from helpers.errors import CourseError
from helpers.models.metered import Metered
from helpers.settings import setting

if TYPE_CHECKING:
    from helpers.models.recordings import Recorded

KINDS = ("recorded", "local", "openai", "bedrock")
HOSTED_MODEL = "gpt-6-luna"
TIMEOUT = 45  # seconds
LOCAL_TIMEOUT = 600  # Two cores take three minutes to read the longest prompt.


def get_model() -> Metered:
    """The model that the settings name. With none, SmolLM3-3B: recorded where it can be, and else live."""
    return real_model() or recorded_model()


def real_model() -> Metered | None:
    """The live model that the settings name. Settings that name one only in part are an error, never None."""
    key, url, model_id = setting("OPENAI_API_KEY"), setting("OPENAI_BASE_URL"), setting("MODEL_ID")
    kind = (setting("MODEL") or ("openai" if key or url else "")).lower()
    if not kind and model_id:
        raise CourseError("MODEL_ID needs a place to run. Set OPENAI_API_KEY, OPENAI_BASE_URL or MODEL.")
    if kind in ("", "recorded"):
        return None
    if kind not in KINDS:
        raise CourseError(f"MODEL must be one of {', '.join(KINDS)}. A model's name goes in MODEL_ID.")
    if model_id and (model_id == key or model_id.startswith("sk-")):  # Every table would show it.
        raise CourseError("MODEL_ID holds a key. That goes in OPENAI_API_KEY.")
    if kind == "openai":
        from helpers.models.openai_api import openai_model

        return openai_model(model_id or HOSTED_MODEL, key, url, _timeout(TIMEOUT))
    if url:
        raise CourseError(f"MODEL={kind} and OPENAI_BASE_URL name two different models. Unset one of them.")
    if kind == "bedrock":
        from helpers.models.bedrock import Bedrock

        return Bedrock(model_id, setting("AWS_REGION"), _timeout(TIMEOUT))
    if model_id:
        raise CourseError("MODEL=local takes no MODEL_ID. For another model, put its GGUF in MODEL_FILE.")
    from helpers.models.local import Local

    return Local(setting("MODEL_FILE"), _timeout(LOCAL_TIMEOUT))


def recorded_model() -> Recorded:
    from helpers.models.recordings import Recorded

    return Recorded(setting("MODEL_FILE"), _timeout(LOCAL_TIMEOUT))


def _timeout(usual: float) -> float:
    text = setting("MODEL_TIMEOUT") or str(usual)
    if not re.fullmatch(r"\d{1,6}(\.\d+)?", text) or not float(text):
        raise CourseError(f"MODEL_TIMEOUT must be a number of seconds above 0, such as {TIMEOUT}.")
    return float(text)
