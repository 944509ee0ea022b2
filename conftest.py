"""Tests and notebooks always run keyless, whatever the shell or `.env` holds."""

import os

from hypothesis import settings

from helpers.paths import ROOT
from helpers.settings import NAMES

os.environ["PYTHON_DOTENV_DISABLED"] = "1"  # nbval's kernels and commands under test inherit all of this
for name in NAMES:
    os.environ.pop(name, None)
os.environ["REPLAY_ONLY"] = "1"  # A request that is not recorded fails, and downloads nothing.
os.environ.update(AWS_ACCESS_KEY_ID="test", AWS_SECRET_ACCESS_KEY="test", AWS_EC2_METADATA_DISABLED="true")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """Set here because nbval reads a relative path from wherever pytest was started."""
    config.option.nbval_sanitize_with = str(ROOT / "tests" / "nbval.cfg")
