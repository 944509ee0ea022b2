"""llama.cpp's server, in a process of its own, so that a crash in it cannot take a notebook along.

This file is also that process: it reads its settings from its parent, and ends when its parent does.
"""

import json
import os
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path

CONTEXT = 8192  # tokens
SAMPLING = {"temperature": 0, "max_tokens": 1024}
KEPT_PROMPTS = 1000  # megabytes of prompts already read, for each slot, so that switching agents is quick


class Engine:
    """A server on a free loopback port. It needs a key that only we hold, so no web page can use it.

    It answers as many requests at once as it has `slots`.
    """

    def __init__(self, weights: Path, template: str, slots: int) -> None:
        self.key = secrets.token_urlsafe(24)
        with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", __file__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                start_new_session=True,  # Ctrl-C stops a request, and not the engine.
            )
            assert self._process.stdin and self._process.stdout
            settings = {"weights": str(weights), "template": template, "key": self.key, "slots": slots}
            print(json.dumps(settings), file=self._process.stdin, flush=True)
            address = self._process.stdout.readline().strip()
            if not address.startswith("http://127.0.0.1:"):
                self.close()
                log.seek(0)
                raise OSError(log.readline().strip() or f"exit status {self._process.returncode}")
        self.url = f"{address}/v1"

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()


def _serve(weights: str, template: str, key: str, slots: int) -> object:
    import xllamacpp

    options = xllamacpp.CommonParams()
    options.model.path, options.chat_template = weights, template
    options.hostnames, options.port, options.api_keys = ["127.0.0.1"], 0, [key]
    options.cors_origins, options.cors_credentials, options.ui = "", False, False
    options.n_parallel, options.n_ctx, options.cache_ram_mib = slots, CONTEXT * slots, KEPT_PROMPTS * slots
    options.sampling.temp, options.n_predict = SAMPLING["temperature"], SAMPLING["max_tokens"]
    options.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE  # Mapped weights are held twice.
    options.verbosity = 1  # errors only
    server = xllamacpp.Server(options)
    print(server.listening_address, flush=True)
    return server


if __name__ == "__main__":
    serving = _serve(**json.loads(sys.stdin.readline()))
    sys.stdin.read()  # The pipe closes when the parent ends, however it ends.
    os._exit(0)
