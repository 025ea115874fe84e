"""One open document, and the edits that are timed in it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .client import Client, Json, frame
from .generate.install import CITED_PATH, TYPING_LINE
from .support import NotMeasured
from .tools import Tool

INCREMENTAL_SYNC = 2
MISSING = "never-written"


@contextmanager
def editing(tool: Tool, root: Path, file: str) -> Iterator["Editor"]:
    text = (root / file).read_text(encoding="utf-8")
    with Client(tool, root) as client:
        yield Editor(client, root, file, text)


class Editor:
    """Starts the server on a document that has a broken link, and waits to be told of it."""

    def __init__(self, client: Client, root: Path, file: str, text: str) -> None:
        self.client = client
        self._uri = (root / file).as_uri()
        self._version = 1
        end = text.index(TYPING_LINE) + len(TYPING_LINE)
        self._before, self._after = text[:end], text[end:]
        self._line = self._before.count("\n")
        self._typed = self._link()
        self._is_incremental = self._initialize(root)
        text = self._before + self._typed + self._after
        document = {"uri": self._uri, "languageId": "markdown", "version": 1, "text": text}
        client.send(frame(method="textDocument/didOpen", params={"textDocument": document}))
        self.seconds_to_first_diagnostics = self._diagnosed() - client.started

    def keystroke(self) -> float:
        """Removes the broken link or adds a new one. Gives the seconds until that is reported."""
        sent = self._replace("" if self._typed else self._link())
        return self._diagnosed() - sent

    def burst(self, keys: int, interval: float) -> float:
        """Types without waiting for the server, and times the last key, which adds a link."""
        for count in range(1, keys):
            self._replace(" " + "x" * count)
            self.client.pause(interval)
        sent = self._replace(self._link())
        return self._diagnosed() - sent

    def ask(self, feature: str) -> float:
        """Times a request in a path that the document cites. The answer must name that file."""
        lines = self._before[: self._before.index(CITED_PATH) + CITED_PATH.rindex("/") + 2]
        position = {"line": lines.count("\n"), "character": len(lines.rpartition("\n")[2])}
        params = {"textDocument": {"uri": self._uri}, "position": position}
        seconds, result = self.client.request(f"textDocument/{feature}", params)
        if Path(CITED_PATH).name not in str(result):
            raise NotMeasured(f"{feature} did not find {CITED_PATH}")
        return seconds

    def _initialize(self, root: Path) -> bool:
        params = {
            "processId": None,
            "rootUri": root.as_uri(),
            "workspaceFolders": [{"uri": root.as_uri(), "name": root.name}],
            "capabilities": {"textDocument": {"publishDiagnostics": {"versionSupport": True}}},
        }
        _, result = self.client.request("initialize", params)
        self.client.send(frame(method="initialized", params={}))
        sync = result["capabilities"].get("textDocumentSync")
        return bool((sync.get("change") if isinstance(sync, dict) else sync) == INCREMENTAL_SYNC)

    def _link(self) -> str:
        """A new target each time, so that no earlier report or cached result can pass for it."""
        self._target = f"{MISSING}-{self._version}.md"
        return f" see [the notes](./{self._target})."

    def _replace(self, typed: str) -> float:
        change: Json
        if self._is_incremental:
            start = {"line": self._line, "character": len(TYPING_LINE)}
            end = {"line": self._line, "character": len(TYPING_LINE) + len(self._typed)}
            change = {"range": {"start": start, "end": end}, "text": typed}
        else:
            change = {"text": self._before + typed + self._after}
        self._typed = typed
        self._version += 1
        document = {"uri": self._uri, "version": self._version}
        params = {"textDocument": document, "contentChanges": [change]}
        return self.client.send(frame(method="textDocument/didChange", params=params))

    def _diagnosed(self) -> float:
        def matches(message: Json) -> bool:
            if message.get("method") != "textDocument/publishDiagnostics":
                return False
            params = message["params"]
            if params["uri"] != self._uri or params.get("version") not in (None, self._version):
                return False
            said = " ".join(it["message"] for it in params["diagnostics"])
            return self._target in said if self._typed else MISSING not in said

        what = "report of the broken link" if self._typed else "withdrawal of the broken link"
        return self.client.wait_for(what, matches)[0]
