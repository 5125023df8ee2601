"""Inputs for the language server's fuzzer: a text, and what an editor might then send."""
import json
import random
import re

Message = dict[str, object]

DOCUMENT: Message = {"uri": "untitled:a"}
MESSAGES_PER_SESSION = 3

# By method, the parameters that it needs beside a document and a position.
REQUESTS: dict[str, Message] = {
    "completion": {},
    "definition": {},
    "documentSymbol": {},
    "formatting": {},
    "hover": {},
    "prepareRename": {},
    "references": {"context": {"includeDeclaration": False}},
    "rename": {"newName": "other"},
    "signatureHelp": {},
}
TYPED = ("", ".", "(", ", ", '"', "\n", "}", "🚢")


def random_session(text: bytes) -> bytes:
    """In the form that lsp_fuzzer.cpp describes. The same text always gives the same session."""
    dice = random.Random(text)
    positions = _word_edges(text.decode(errors="replace"))
    parts = [text]
    for number in range(MESSAGES_PER_SESSION):
        position = dice.choice(positions)
        if dice.random() < 0.3:
            parts.append(_encode(_other_message(dice, number, position, dice.choice(positions))))
        method, extra = dice.choice(list(REQUESTS.items()))
        parts.append(_encode({"id": number, **_about_document(method, position=position, **extra)}))
    parts += [_encode({"id": "last", "method": "shutdown"}), _encode({"method": "exit"})]
    return b"\f".join(parts)


def _other_message(dice: random.Random, number: int, start: Message, end: Message) -> Message:
    typing = {"range": {"start": start, "end": start}, "text": dice.choice(TYPED)}
    cutting = {"range": {"start": start, "end": end}, "text": ""}
    version: Message = {**DOCUMENT, "version": number + 2}
    edits = [_about_document("didChange", textDocument=version, contentChanges=[change])
             for change in (typing, cutting)]
    rarer: list[Message] = [
        {"id": "hints", **_about_document("inlayHint", range={"start": start, "end": end})},
        {"method": "$/cancelRequest", "params": {"id": number - 1}},
        _about_document("didSave"),
        _about_document("didClose"),
    ]
    return dice.choice(dice.choice((edits, edits, rarer)))


def _word_edges(text: str) -> list[Message]:
    return [{"line": number, "character": edge.start()}
            for number, line in enumerate(text.split("\n"))
            for edge in re.finditer(r"\b|(?<=[.(])|$", line)]


def _about_document(method: str, **parameters: object) -> Message:
    parameters.setdefault("textDocument", DOCUMENT)
    return {"method": f"textDocument/{method}", "params": parameters}


def _encode(message: Message) -> bytes:
    return json.dumps(message, separators=(",", ":")).encode()
