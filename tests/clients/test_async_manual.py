"""The examples of `docs/async.md`, in which each comment is a line that the commands print."""

import json
import re
from queue import Queue

import httpx

from harness import PATIENCE, ROOT, Call, loopback, run


def test_the_examples_print_what_the_page_says(server: str) -> None:
    script = "".join(re.findall(r"```sh\n(.*?)```", (ROOT / "docs/async.md").read_text(), re.DOTALL))
    promised = [line.removeprefix("# ") for line in script.splitlines() if line.startswith("# ")]
    deliveries: Queue[Call] = Queue()

    def accept(call: Call) -> httpx.Response:
        deliveries.put(call)
        return httpx.Response(204)

    with loopback(accept) as url:
        printed = run("bash", "-euo", "pipefail", "-c", script, FOGWOOD=server, RECEIVER=url, no_proxy="*")
        assert printed.splitlines() == promised
        assert json.loads(deliveries.get(timeout=PATIENCE).body)["type"] == "test"
