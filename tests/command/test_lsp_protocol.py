"""The server's life, and messages that a client should not send."""
import re
import unittest
from pathlib import Path

from command.editor import Document, Editor, ErrorCode, encode, frame
from command.editor_fixture import FLEET, EditorTest
from command.fixture import HELLO, UNKNOWN_NAME
from harness.compiler import IS_SANITIZED
from harness.process import HANG_SECONDS

POSITION_METHODS = ("hover", "definition", "references", "completion", "signatureHelp")


class LifeTest(EditorTest):
    def test_exit_after_shutdown(self) -> None:
        self.assertIsNone(self.editor.request("shutdown"))
        with self.assert_error(ErrorCode.INVALID_REQUEST):
            self.editor.request("textDocument/hover", {})
        self.editor.notify("exit")
        self.assertEqual(self.editor.server.wait(HANG_SECONDS), 0)

    def test_exit_without_shutdown(self) -> None:
        self.editor.notify("exit")
        self.assertEqual(self.editor.server.wait(HANG_SECONDS), 1)

    def test_the_client_goes_away_in_mid_message(self) -> None:
        self.editor.write(encode("shutdown", id=1)[:-5])
        assert self.editor.server.stdin
        self.editor.server.stdin.close()
        self.assertEqual(self.editor.server.wait(HANG_SECONDS), 1)

    def test_initialize_comes_first_and_once(self) -> None:
        with Editor(self.compiler, "--stdio") as editor:
            early = Document(editor, self.folder / "main.glen", HELLO)
            with self.assert_error(ErrorCode.NOT_INITIALIZED):
                early.ask("documentSymbol")
            self.assertTrue(editor.initialize()["capabilities"]["hoverProvider"])
            with self.assert_error(ErrorCode.INVALID_PARAMS, "is not open"):
                early.ask("documentSymbol")
            with self.assert_error(ErrorCode.INVALID_REQUEST):
                editor.initialize()

    def test_it_takes_no_path(self) -> None:
        self.assert_refused(self.glen("lsp", "main.glen"), "main.glen")

    @unittest.skipIf(IS_SANITIZED, "AddressSanitizer holds on to freed memory")
    def test_memory_does_not_grow_with_keystrokes(self) -> None:
        def resident_kib_after(keystrokes: int) -> int:
            for _ in range(keystrokes):
                document.replace('END"', 'xEND"')
                self.assertEqual(document.errors(), [])
            status = Path(f"/proc/{self.editor.server.pid}/status").read_text()
            return int(re.findall(r"RssAnon:\s*(\d+)", status)[0])

        # To keep anything of each version, even its strings, would take 20 MB.
        document = self.open("main.glen", HELLO.replace("hello", "a" * 500_000 + "END"))
        before = resident_kib_after(10)
        self.assertLess(resident_kib_after(40) - before, 8000)


class MessageTest(EditorTest):
    def assert_still_serving(self) -> None:
        self.assertEqual(self.open("main.glen", UNKNOWN_NAME).error_codes(), ["name.unknown"])

    def test_what_is_not_a_message(self) -> None:
        for data, code in [(frame(b"{not json"), ErrorCode.PARSE_ERROR),
                           (frame(b""), ErrorCode.PARSE_ERROR),
                           (frame(b"[" * 1_000_000), ErrorCode.PARSE_ERROR),
                           (b"Content-Length: many\r\n\r\n", ErrorCode.PARSE_ERROR),
                           (b"Content-Length: 99999999999999\r\n\r\n", ErrorCode.PARSE_ERROR),
                           (b"Subject: none\r\n\r\n{}", ErrorCode.PARSE_ERROR),
                           (frame(b"[1, 2]"), ErrorCode.INVALID_REQUEST),
                           (frame(b'{"method": 7}'), ErrorCode.INVALID_REQUEST)]:
            with self.subTest(data[:40]), self.assert_error(code):
                self.editor.write(data)
                self.editor.result(None)
        self.assert_still_serving()

    def test_what_is_ignored(self) -> None:
        self.editor.write(frame(b'{"jsonrpc": "2.0", "id": 9, "result": null}'))
        self.editor.notify("$/unheardOf", {"id": 1})
        self.editor.notify("$/cancelRequest", {"id": 99})
        self.editor.notify("$/cancelRequest")
        with self.assert_error(ErrorCode.METHOD_NOT_FOUND):
            self.editor.request("unheardOf")
        self.assertEqual(self.editor.inbox, [])

    def test_other_headers_a_string_id_and_one_byte_at_a_time(self) -> None:
        message = encode("shutdown", id="é").replace(b"Content-Length", b"content-length")
        for byte in b"Content-Type: application/vscode-jsonrpc; charset=utf-8\r\n" + message:
            self.editor.write(bytes([byte]))
        self.assertIsNone(self.editor.result("é"))

    def test_malformed_parameters(self) -> None:
        document = self.open("main.glen", HELLO)
        for method in (*POSITION_METHODS, "rename", "prepareRename", "inlayHint"):
            for params in (None, [], {"textDocument": 3}, document.params(position="here")):
                with (self.subTest(method, params=params),
                      self.assert_error(ErrorCode.INVALID_PARAMS)):
                    self.editor.request(f"textDocument/{method}", params)

    def test_a_malformed_change_is_logged_and_changes_nothing(self) -> None:
        document = self.open("main.glen", HELLO)
        self.editor.notify("textDocument/didChange", {
            "textDocument": {"uri": document.uri, "version": 2},
            "contentChanges": [{"text": ""}, {"range": 5, "text": ""}]})
        logged = self.editor.wait_for(lambda message: message["method"] == "window/logMessage")
        self.assertIn("`range`", logged["params"]["message"])
        self.assertEqual([symbol["name"] for symbol in document.ask("documentSymbol")], ["main"])

    def test_positions_outside_the_text(self) -> None:
        document = self.open("main.glen", "\n" + HELLO)
        for line, character in [(-1, -1), (1, 10_000), (10_000, 0), (2**31 - 1, 2**31 - 1)]:
            position = {"line": line, "character": character}
            for method in POSITION_METHODS:
                answer = document.ask(method, position=position)
                self.assertTrue(answer is None or method == "completion", answer)

    def test_a_request_that_is_cancelled_in_time(self) -> None:
        params = self.open("main.glen", HELLO).params("ma$in")
        self.editor.write(encode("textDocument/hover", params, id="late")
                          + encode("$/cancelRequest", {"id": "late"}))
        with self.assert_error(ErrorCode.CANCELLED):
            self.editor.result("late")

    def test_a_burst_of_changes_is_checked_once(self) -> None:
        document = self.open("main.glen", FLEET)
        document.errors()
        self.editor.inbox.clear()
        self.editor.write(b"".join(document.encode_replacement("5)", "15)") for _ in range(8)))
        self.assertEqual(document.errors(), [])
        self.assertEqual([message["params"]["version"] for message in self.editor.inbox], [9])
