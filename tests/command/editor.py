"""A client for `glen lsp`, which speaks to the real server as an editor would."""
import json
import os
import select
import subprocess
from collections.abc import Callable
from enum import IntEnum
from pathlib import Path
from typing import Any

from harness.compiler import Compiler
from harness.failure import Failure
from harness.process import HANG_SECONDS, Word

Json = Any

# What an editor of today claims.
CAPABILITIES = {"textDocument": {
    "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
    "completion": {"completionItem": {"documentationFormat": ["markdown", "plaintext"]},
                   "completionItemKind": {"valueSet": list(range(1, 26))}},
    "documentSymbol": {"hierarchicalDocumentSymbolSupport": True,
                       "symbolKind": {"valueSet": list(range(1, 27))}},
    "hover": {"contentFormat": ["markdown", "plaintext"]},
    "publishDiagnostics": {"relatedInformation": True},
    "rename": {"prepareSupport": True},
    "signatureHelp": {"signatureInformation": {
        "parameterInformation": {"labelOffsetSupport": True}}}}}


class ErrorCode(IntEnum):
    PARSE_ERROR = -32700
    INVALID_REQUEST = -32600
    METHOD_NOT_FOUND = -32601
    INVALID_PARAMS = -32602
    NOT_INITIALIZED = -32002
    CANCELLED = -32800
    CONTENT_MODIFIED = -32801
    REQUEST_FAILED = -32803


class Refused(Failure):
    """The server answered a request with an error."""

    def __init__(self, error: Json) -> None:
        super().__init__(error["message"])
        self.code: int = error["code"]


def frame(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def encode(method: str, params: Json = None, **more: Json) -> bytes:
    message = {"jsonrpc": "2.0", "method": method, "params": params, **more}
    return frame(json.dumps(message, ensure_ascii=False).encode())


class Editor:
    def __init__(self, compiler: Compiler, *options: Word) -> None:
        self.server = subprocess.Popen([compiler.binary, "lsp", *options], bufsize=0,
                                       stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        # What has been received, and that nothing has waited for.
        self.inbox: list[Json] = []
        # The errors that an editor would be showing, by URI.
        self.shown: dict[str, Json] = {}
        self._unread = b""
        self._last_id = 0

    def __enter__(self) -> "Editor":
        return self

    def __exit__(self, *_: object) -> None:
        with self.server:
            self.server.kill()

    def initialize(self, capabilities: Json = CAPABILITIES, **more: Json) -> Json:
        result = self.request("initialize",
                              {"processId": None, "capabilities": capabilities, **more})
        self.notify("initialized", {})
        return result

    def write(self, data: bytes) -> None:
        assert self.server.stdin
        while data:
            data = data[os.write(self.server.stdin.fileno(), data):]

    def notify(self, method: str, params: Json = None) -> None:
        self.write(encode(method, params))

    def send(self, method: str, params: Json = None) -> int:
        """Gives the request's id, to get its `result` with."""
        self._last_id += 1
        self.write(encode(method, params, id=self._last_id))
        return self._last_id

    def result(self, request_id: int | str | None) -> Json:
        response = self.wait_for(lambda message: message.get("id", "none") == request_id)
        if "error" in response:
            raise Refused(response["error"])
        return response["result"]

    def request(self, method: str, params: Json = None) -> Json:
        return self.result(self.send(method, params))

    def wait_for(self, wanted: Callable[[Json], object]) -> Json:
        index = 0
        while True:
            if index == len(self.inbox):
                self._receive()
            if wanted(self.inbox[index]):
                return self.inbox.pop(index)
            index += 1

    def wait_until_shown(self, uri: str, wanted: Callable[[Json], object]) -> Json:
        """Gives the latest report on a file's errors, once there is one that is wanted."""
        while uri not in self.shown or not wanted(self.shown[uri]):
            self._receive()
        return self.shown[uri]

    def _receive(self) -> None:
        while b"\r\n\r\n" not in self._unread:
            self._read()
        header, self._unread = self._unread.split(b"\r\n\r\n", 1)
        length = int(header.removeprefix(b"Content-Length: "))
        while len(self._unread) < length:
            self._read()
        message = json.loads(self._unread[:length])
        self._unread = self._unread[length:]
        if message.get("method") == "textDocument/publishDiagnostics":
            self.shown[message["params"]["uri"]] = message["params"]
        self.inbox.append(message)

    def _read(self) -> None:
        assert self.server.stdout
        if not select.select([self.server.stdout], [], [], HANG_SECONDS)[0]:
            raise Failure(f"the server said nothing for {HANG_SECONDS} s")
        if not (data := os.read(self.server.stdout.fileno(), 1 << 20)):
            raise Failure(f"the server ended, with status {self.server.wait()}")
        self._unread += data


class Document:
    """A text that is open in an editor. A place in it is named by a piece of the text that occurs
    once, with a `$` at the place."""

    def __init__(self, editor: Editor, where: Path | str, text: str) -> None:
        self.editor = editor
        self.uri = where.as_uri() if isinstance(where, Path) else where
        self.text = text
        self.version = 1
        editor.shown.pop(self.uri, None)
        editor.notify("textDocument/didOpen", {"textDocument": {
            "uri": self.uri, "languageId": "glen", "version": self.version, "text": text}})

    def close(self) -> None:
        self.editor.notify("textDocument/didClose", self.params())

    def params(self, place: str | None = None, **more: Json) -> Json:
        position = {"position": self.position(place)} if place else {}
        return {"textDocument": {"uri": self.uri}, **position, **more}

    def ask(self, method: str, place: str | None = None, **more: Json) -> Json:
        return self.editor.request(f"textDocument/{method}", self.params(place, **more))

    def position(self, place: str) -> Json:
        piece = place.replace("$", "")
        if self.text.count(piece) != 1:
            raise Failure(f"{piece!r} occurs {self.text.count(piece)} times")
        return position_at(self.text, self.text.index(piece) + place.index("$"))

    def replace(self, old: str, new: str) -> None:
        self.editor.write(self.encode_replacement(old, new))

    def encode_replacement(self, old: str, new: str) -> bytes:
        """Makes the change, and gives the message that would tell the server."""
        change = {"range": {"start": self.position(f"${old}"), "end": self.position(f"{old}$")},
                  "text": new}
        self.text = self.text.replace(old, new)
        self.version += 1
        return encode("textDocument/didChange", {
            "textDocument": {"uri": self.uri, "version": self.version}, "contentChanges": [change]})

    def errors(self) -> Json:
        return [report for report in self.diagnostics() if report["severity"] == 1]

    def diagnostics(self) -> Json:
        """Waits for the errors and warnings of the present text."""
        report = self.editor.wait_until_shown(
            self.uri, lambda report: report.get("version") == self.version)
        return report["diagnostics"]

    def error_codes(self) -> list[str]:
        return [error["code"] for error in self.errors()]

    def text_in(self, span: Json) -> str:
        return self.text[offset_at(self.text, span["start"]):offset_at(self.text, span["end"])]


def position_at(text: str, offset: int) -> Json:
    lines = (text[:offset] + "$").encode().splitlines()
    before = lines[-1].decode().removesuffix("$")
    return {"line": len(lines) - 1, "character": len(before.encode("utf-16-le")) // 2}


def offset_at(text: str, position: Json) -> int:
    lines = [line.decode() for line in text.encode().splitlines(keepends=True)] + [""]
    before = lines[position["line"]].encode("utf-16-le")[:2 * position["character"]]
    return len("".join(lines[:position["line"]])) + len(before.decode("utf-16-le"))


def apply_edits(text: str, edits: Json) -> str:
    spans = [(offset_at(text, edit["range"]["start"]), offset_at(text, edit["range"]["end"]),
              edit["newText"]) for edit in edits]
    for start, end, new in sorted(spans, reverse=True):
        text = text[:start] + new + text[end:]
    return text
