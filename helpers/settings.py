"""Settings, from the environment or else the nearest `.env`. docs/settings.md lists them."""

import io
import os

from dotenv import find_dotenv
from dotenv.parser import parse_stream

from helpers.errors import CourseError
from helpers.files import read_text

NAMES = (
    "MODEL",
    "MODEL_ID",
    "MODEL_FILE",
    "MODEL_TIMEOUT",
    "REPLAY_ONLY",
    "OPENAI_API_KEY",
    "OPENAI_BASE_URL",
    "AWS_REGION",
    "NEO4J_URI",
    "NEO4J_USERNAME",
    "NEO4J_PASSWORD",
    "AGENT_CONTROL_URL",
    "AGENT_CONTROL_API_KEY",
    "STEERING_RULES",
)


def setting(name: str) -> str | None:
    """The value of one setting, or None if it is unset or empty. An edit to `.env` needs no restart."""
    value = os.environ[name] if name in os.environ else _dotenv().get(name, "")
    return value.strip() or None


def _dotenv() -> dict[str, str]:
    """A line that cannot be read is an error: skipping it would put another model in this one's place."""
    path = "" if os.environ.get("PYTHON_DOTENV_DISABLED") else find_dotenv(usecwd=True)
    values = {}
    for entry in parse_stream(io.StringIO(read_text(path, max_megabytes=1) if path else "")):
        if entry.error or (entry.key and entry.value is None):
            text = entry.original.string
            line = entry.original.line + text[: len(text) - len(text.lstrip())].count("\n")
            raise CourseError(f"{path}, line {line}: expected NAME=value.")
        if entry.key:
            values[entry.key.upper()] = entry.value or ""
    return values
