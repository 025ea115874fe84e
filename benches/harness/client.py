"""A language client on one thread, which adds as little as it can to what it times."""

import json
import os
import re
import select
import subprocess
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from .support import NotMeasured
from .tools import SERVERS, Tool

Json = Any
HEADER = re.compile(rb"Content-Length: *(\d+)\r\n(?:[^\r\n]+\r\n)*\r\n", re.IGNORECASE)


def frame(**message: Json) -> bytes:
    body = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


class Client:
    def __init__(self, tool: Tool, root: Path) -> None:
        self._patience = tool.patience
        self._unsent, self._unread = bytearray(), bytearray()
        self._arrived: deque[tuple[float, bytes]] = deque()
        self._last_id = 0
        self.started = time.perf_counter()
        self._process = subprocess.Popen(
            [tool.program, *SERVERS[tool.name]],
            cwd=root,
            env=tool.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin.fileno(), self._process.stdout.fileno()
        os.set_blocking(self._input, False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._process:
            self._process.kill()

    def send(self, data: bytes) -> float:
        """Starts to send `data`, and gives the moment at which it did."""
        self._unsent += data
        sent = time.perf_counter()
        self._exchange(0)
        return sent

    def begin_request(self, method: str, params: Json) -> float:
        self._last_id += 1
        return self.send(frame(id=self._last_id, method=method, params=params))

    def request(self, method: str, params: Json) -> tuple[float, Json]:
        """The seconds that the answer took, and its result."""
        sent = self.begin_request(method, params)
        arrived, answer = self.wait_for(
            f"answer to {method}", lambda it: it.get("id") == self._last_id and "method" not in it
        )
        if "error" in answer:
            raise NotMeasured(f"{method} failed: {answer['error']['message']}")
        return arrived - sent, answer.get("result")

    def wait_for(self, what: str, matches: Callable[[Json], bool]) -> tuple[float, Json]:
        """The next message that matches, and when its last byte came, before it was decoded."""
        deadline = time.perf_counter() + self._patience
        while received := self._receive(deadline):
            if matches(received[1]):
                return received
        raise NotMeasured(f"no {what} in {self._patience:.0f} s")

    def pause(self, seconds: float) -> None:
        deadline = time.perf_counter() + seconds
        while self._receive(deadline):
            pass

    def settle(self) -> None:
        """Waits until the server has all but stopped using the processor: it has indexed."""
        patience = 3 * self._patience
        deadline = time.perf_counter() + patience
        while time.perf_counter() < deadline:
            before = self._processor_ticks()
            self.pause(0.4)
            if self._processor_ticks() - before <= 1:
                return
        raise NotMeasured(f"still indexing after {patience:.0f} s")

    def memory(self, measure: str) -> float:
        """Bytes: `VmHWM` is the peak of resident memory, and `VmRSS` what is resident now."""
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(status.partition(f"{measure}:")[2].split()[0]) * 1024

    def _processor_ticks(self) -> int:
        fields = Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()
        user, system = fields[11:13]
        return int(user) + int(system)

    def _receive(self, deadline: float) -> tuple[float, Json] | None:
        while not self._arrived:
            if (left := deadline - time.perf_counter()) <= 0:
                return None
            self._exchange(left)
        arrived, body = self._arrived.popleft()
        message = json.loads(body)
        if "method" in message and "id" in message:
            is_settings = message["method"] == "workspace/configuration"
            result = [None] * len(message["params"]["items"]) if is_settings else None
            self.send(frame(id=message["id"], result=result))
        return arrived, message

    def _exchange(self, timeout: float) -> None:
        """Writes and reads what the pipes allow, so that neither side can block the other."""
        writers = [self._input] if self._unsent else []
        readable, writable, _ = select.select([self._output], writers, [], timeout)
        if writable:
            del self._unsent[: os.write(self._input, self._unsent)]
        if not readable:
            return
        chunk = os.read(self._output, 1 << 16)
        arrived = time.perf_counter()
        if not chunk:
            raise NotMeasured("the server exited")
        self._unread += chunk
        while header := HEADER.search(self._unread):
            end = header.end() + int(header[1])
            if end > len(self._unread):
                break
            self._arrived.append((arrived, bytes(self._unread[header.end() : end])))
            del self._unread[:end]
