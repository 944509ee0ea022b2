#!/usr/bin/env bash
# Runs the Agent Control tests, which start a real server and PostgreSQL on loopback and stop them again.
# They get an environment of their own: the SDK needs Python 3.12, and torch for that is a 5 GB download.
set -euo pipefail
cd "$(dirname "$0")/../.."
venv=$PWD/.venv-agent-control

from_conda() { # folder, package
  if ! command -v micromamba >/dev/null; then
    echo "The Agent Control tests need $2. Install it, or install micromamba, which can fetch it." >&2
    exit 1
  fi
  [ -d "$1/bin" ] || micromamba create --quiet --yes --prefix "$1" --channel conda-forge "$2" >&2
}

find_python() {
  for python in python3.12 python3.13 python3 "${PYENV_ROOT:-$HOME/.pyenv}"/versions/3.1[23]*/bin/python; do
    if "$python" -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 12))' 2>/dev/null; then
      echo "$python"
      return
    fi
  done
  from_conda "$PWD/.venv-python312" python=3.12
  echo "$PWD/.venv-python312/bin/python"
}

find_postgres() {
  for initdb in /usr/lib/postgresql/*/bin/initdb "$(command -v initdb)"; do
    if [ -x "$initdb" ]; then
      dirname "$initdb"
      return
    fi
  done
  from_conda "$PWD/.venv-postgresql" postgresql
  echo "$PWD/.venv-postgresql/bin"
}

wanted=$(
  grep -viE '^(#|torch|.*transformers|xllamacpp|faiss|jupyter|nb|ipykernel|neo4j|arcadedb|jpype|matplotlib)' requirements.txt
  grep -oE '(pytest|hypothesis)==[0-9.]+' pyproject.toml
  echo 'agent-control-sdk==8.15.0'
  echo 'agent-control-server[binary]==8.15.0'
)
if [ "$(cat "$venv/installed" 2>/dev/null)" != "$wanted" ]; then
  python=$(find_python)
  "$python" -m venv --clear "$venv"
  "$venv/bin/python" -m pip install --quiet --requirement <(echo "$wanted")
  echo "$wanted" >"$venv/installed"
fi

postgres=$(find_postgres)
PATH=$venv/bin:$postgres:$PATH exec python -m pytest -o addopts= tests/services/test_agent_control.py "$@"
