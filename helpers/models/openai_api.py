"""OpenAI, and any server that speaks its Chat Completions API: Ollama, vLLM, llama.cpp."""

import re
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai
from strands.models.openai import OpenAIModel
from strands.types.exceptions import ModelThrottledException

from helpers.errors import CourseError
from helpers.models.metered import Metered
from helpers.models.remote import Failure, Remote

OPENAI = "https://api.openai.com/v1"
CONNECT_SECONDS = 5


class WholeReplies(OpenAIModel):
    def format_chunk(self, event: dict[str, Any], **options: Any) -> Any:
        """Strands puts "end_turn" for a stream that broke off with no finish reason, as if it were whole."""
        if event["chunk_type"] == "message_stop" and event["data"] == "end_turn":
            raise EOFError
        return super().format_chunk(event, **options)


def openai_model(model_id: str, key: str | None, base_url: str | None, timeout: float) -> Metered:
    if key and not re.fullmatch(r"[!-~]+", key):
        raise CourseError(
            "OPENAI_API_KEY holds a space or another character that no key has. Paste it again."
        )
    url = base_url or OPENAI
    client = {
        "api_key": key or "none",
        "base_url": url,
        "max_retries": 0,
        "timeout": httpx2.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS)),
    }
    server = f"The server at {_host(url)}" if base_url else "OpenAI"
    tokens_in_path = [part for part in urlsplit(url).path.split("/") if len(part) >= 16]
    remote = Remote(
        WholeReplies(client_args=client, model_id=model_id),
        partial(_explain, server=server, model_id=model_id, has_key=bool(key)),
        timeout,
        secrets=[key or "", *tokens_in_path],
    )
    return Metered(remote, model_id, real=True, provider="openai")


def _host(url: str) -> str:
    """Messages show no more of an address than this. HTTP clients log all of it, so it may hold no key."""
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and httpx2.URL(url)
    except (ValueError, httpx2.InvalidURL):
        usable = False
    if not usable:
        raise CourseError("OPENAI_BASE_URL must be an address such as http://localhost:11434/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise CourseError("OPENAI_BASE_URL must hold no password and no ? part. Put a key in OPENAI_API_KEY.")
    return parts.netloc


def _explain(error: BaseException, server: str, model_id: str, has_key: bool) -> Failure:
    if isinstance(error, ModelThrottledException) and error.__cause__:
        error = error.__cause__
    cause = error.__cause__ or error
    if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout):
        advice = f"{server} cannot be reached. Check OPENAI_BASE_URL, the network, and that it is running."
        return Failure(advice, str(cause), retry=isinstance(cause, httpx2.ConnectError))
    if isinstance(error, TimeoutError | httpx2.TimeoutException | openai.APITimeoutError):
        return Failure(f"{server} timed out. Check OPENAI_BASE_URL, or raise MODEL_TIMEOUT for a slow model.")
    if not isinstance(error, openai.APIError) or isinstance(error, openai.APIConnectionError):
        advice = (
            f"{server} sent no whole Chat Completions reply. Check OPENAI_BASE_URL, which often ends in /v1."
        )
        return Failure(advice, retry=True)
    status = getattr(error, "status_code", 500)  # an error in the middle of a stream has none
    body = error.body if isinstance(error.body, dict) else {}
    quote = str(body.get("message") or error.body or "")
    if status == 401:  # Its text often repeats a part of the key.
        return Failure(
            f"{server} refused the key. Check OPENAI_API_KEY."
            if has_key
            else f"{server} needs a key. Set OPENAI_API_KEY."
        )
    if status == 403:
        return Failure(f"{server} denied access to {model_id}. Check OPENAI_API_KEY and MODEL_ID.")
    if status == 402 or "insufficient_quota" in (error.code, error.type):
        return Failure(f"{server} says that the account behind OPENAI_API_KEY has no credit or quota left.")
    if status == 404 or error.code == "model_not_found":
        return Failure(f"{server} has no model {model_id}. Check MODEL_ID and OPENAI_BASE_URL.", quote)
    if status < 500 and status not in (408, 409, 429):
        return Failure(
            f"{server} rejected the request ({status}). Check that MODEL_ID can call tools.", quote
        )
    asked = error.response.headers.get("retry-after", "") if isinstance(error, openai.APIStatusError) else ""
    wait = float(asked) if re.fullmatch(r"\d+(\.\d+)?", asked) else 0
    if status == 429:
        advice = f"{server} has put a rate limit on OPENAI_API_KEY. Wait, or choose another MODEL_ID."
    else:
        advice = f"{server} failed ({status}). Try again later, or check OPENAI_BASE_URL and MODEL_ID."
    return Failure(advice, quote, retry=True, wait=wait)
