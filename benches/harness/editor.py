"""An editor on one project, and the edits and requests that are timed in it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .client import Client, Json, frame
from .projects import Site, root
from .support import NotMeasured
from .tools import OURS, Tool

INCREMENTAL_SYNC = 2
MISSING = "never-written"
#: A server offers only what its client declares.
CAPABILITIES = {
    "textDocument": {
        "publishDiagnostics": {"versionSupport": True, "relatedInformation": True},
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "completion": {"completionItem": {"snippetSupport": True, "labelDetailsSupport": True}},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "codeAction": {
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "refactor"]}}
        },
    },
    "workspace": {"workspaceEdit": {"documentChanges": True, "resourceOperations": ["rename"]}},
}
#: Those that must find something at a reference, and then those that may have nothing to say.
ANSWERED = ("hover", "definition", "references", "foldingRange", "documentSymbol")
REQUESTS = (
    *ANSWERED,
    *("completion", "documentHighlight", "selectionRange", "codeAction", "codeLens"),
    *("documentLink", "inlayHint", "semanticTokens/full"),
)


@contextmanager
def session(tool: Tool, project: str) -> Iterator["Editor"]:
    folder = root(project)
    with Client(tool, folder) as client:
        yield Editor(client, folder, is_ours=tool.name == OURS)


class Editor:
    def __init__(self, client: Client, folder: Path, is_ours: bool) -> None:
        self.client, self.folder, self.is_ours = client, folder, is_ours
        params = {
            "processId": None,
            "rootUri": folder.as_uri(),
            "workspaceFolders": [{"uri": folder.as_uri(), "name": folder.name}],
            "capabilities": CAPABILITIES,
        }
        _, result = client.request("initialize", params)
        client.send(frame(method="initialized", params={}))
        sync = result["capabilities"].get("textDocumentSync")
        kind = sync.get("change") if isinstance(sync, dict) else sync
        self.is_incremental: bool = kind == INCREMENTAL_SYNC


class Document:
    """Opens a document with a fault typed in, and waits to be told of it."""

    def __init__(self, editor: Editor, site: Site) -> None:
        self._editor, self._client, self._site = editor, editor.client, site
        path = editor.folder / site.file
        text = path.read_text(encoding="utf-8")
        # No peer checks YAML, so each is given the same text as Markdown.
        is_yaml = path.suffix == ".yaml" and editor.is_ours
        self._uri = (path if is_yaml else path.with_suffix(".md")).as_uri()
        at = _match(f"(?m){site.near}", text, len(text) // 2).start()
        self._before, self._after = text[:at] + site.line, "\n\n" + text[at:]
        self._line = self._before.count("\n")
        self._version = 1
        self._typed = self._fault()
        self._cited = self._position_of(site.cited)
        language = "yaml" if is_yaml else "markdown"
        document = {"uri": self._uri, "languageId": language, "version": 1, "text": self._text()}
        self._client.send(frame(method="textDocument/didOpen", params={"textDocument": document}))
        self.first_diagnosed = self._diagnosed()

    def keystroke(self) -> float:
        """Removes the fault or adds a new one. Gives the seconds until that is reported."""
        sent = self._replace("" if self._typed else self._fault())
        return self._diagnosed() - sent

    def burst(self, keys: int, interval: float) -> float:
        """Types without waiting for the server, and times the last key, which adds a fault."""
        for count in range(1, keys):
            self._replace(" " + "x" * count)
            self._client.pause(interval)
        sent = self._replace(self._fault())
        return self._diagnosed() - sent

    def ask(self, feature: str) -> float:
        seconds, result = self._client.request(f"textDocument/{feature}", self._params(feature))
        if feature in ANSWERED and not result:
            raise NotMeasured(f"{feature} found nothing")
        return seconds

    def ask_without_waiting(self, feature: str) -> None:
        self._client.begin_request(f"textDocument/{feature}", self._params(feature))

    def _params(self, feature: str) -> Json:
        params: Json = {"textDocument": {"uri": self._uri}, "position": self._cited}
        match feature:
            case "references":
                params["context"] = {"includeDeclaration": True}
            case "selectionRange":
                params["positions"] = [self._cited]
            case "codeAction":
                params["range"] = {"start": self._cited, "end": self._cited}
                params["context"] = {"diagnostics": []}
            case "inlayHint":
                screen = [{"line": max(self._line + by, 0), "character": 0} for by in (-50, 50)]
                params["range"] = {"start": screen[0], "end": screen[1]}
        return params

    def _text(self) -> str:
        return self._before + self._typed + self._after

    def _position_of(self, pattern: str) -> Json:
        lead = self._text()[: _match(pattern, self._text(), 0).end()]
        units = len(lead.rpartition("\n")[2].encode("utf-16-le")) // 2
        return {"line": lead.count("\n"), "character": units}

    def _fault(self) -> str:
        """A new name each time, so that no earlier report or cached result can pass for it."""
        self._name = f"{MISSING}-{self._version:06}"
        return self._site.fault.replace("{}", self._name)

    def _replace(self, typed: str) -> float:
        start = {"line": self._line, "character": len(self._site.line)}
        end = {"line": self._line, "character": len(self._site.line) + len(self._typed)}
        self._typed = typed
        self._version += 1
        change: Json = {"range": {"start": start, "end": end}, "text": typed}
        if not self._editor.is_incremental:
            change = {"text": self._text()}
        document = {"uri": self._uri, "version": self._version}
        params = {"textDocument": document, "contentChanges": [change]}
        return self._client.send(frame(method="textDocument/didChange", params=params))

    def _diagnosed(self) -> float:
        def matches(message: Json) -> bool:
            if message.get("method") != "textDocument/publishDiagnostics":
                return False
            params = message["params"]
            if params["uri"] != self._uri or params.get("version") not in (None, self._version):
                return False
            if self._site.is_in_fence and not self._editor.is_ours:
                return "version" in params
            said = " ".join(it["message"] for it in params["diagnostics"])
            return self._name in said if self._typed else MISSING not in said

        what = "report of the fault" if self._typed else "withdrawal of the fault"
        return self._client.wait_for(what, matches)[0]


def _match(pattern: str, text: str, start: int) -> re.Match[str]:
    if found := re.compile(pattern).search(text, start):
        return found
    raise NotMeasured(f"the file has no `{pattern}`; is it of another commit?")
