"""The set-ups in docs/editors.md, and the extension for VS Code."""
import json
import os
import re
import tomllib
from collections.abc import Iterator

from command.editor import Editor, Json
from command.fixture import PROGRAMS, CommandTest
from harness.layout import PROJECT
from harness.process import output_of, run

EXTENSION = PROJECT / "editors/vscode"


def documented(language: str) -> str:
    page = (PROJECT / "docs/editors.md").read_text()
    [block] = re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    return str(block)


def rules_in(part: Json) -> Iterator[Json]:
    if isinstance(part, dict):
        yield part
        part = list(part.values())
    if isinstance(part, list):
        for inner in part:
            yield from rules_in(inner)


class SetUpTest(CommandTest):
    def test_neovim(self) -> None:
        self.write("init.lua", documented("lua"))
        self.write("main.glen", 'exported func main() {\r\n größe=1; println("😀"+wrong);\r\n}\r\n')
        self.write("loop/main.glen", "exported func main() { words = args();\n"
                   "  foreach word in words { println(words[word.len()]); } }\n")
        environment = {"PATH": f"{self.compiler.binary.parent}:{os.environ['PATH']}"}
        for kind in ("CONFIG", "DATA", "CACHE", "STATE"):
            environment[f"XDG_{kind}_HOME"] = str(self.folder / kind)
        script = PROGRAMS / "edit_in_neovim.lua"
        outcome = run(["nvim", "--headless", "-n", "-u", "init.lua", "-S", script],
                      folder=self.folder, environment=environment).expect_status(0)
        seen = json.loads(outcome.stdout)
        self.assertIn("`wrong`", seen.pop("message"))
        # Neovim has had inlay hints since 0.10.
        if not re.match(r"NVIM v0\.\d\.", output_of(["nvim", "--version"])):
            self.assertRegex(seen.pop("hint"), "(bounds|generation) check")
        self.assertEqual(seen, {
            "marked": "wrong",
            "text": 'exported func main() {\n  size = 1;\n  println("😀" + size);\n}',
            "definition": ["print.glen", "println"]})

    def test_helix_s_lines_name_a_server_that_starts(self) -> None:
        settings = tomllib.loads(documented("toml"))
        [name] = settings["language"][0]["language-servers"]
        server = settings["language-server"][name]
        self.assertEqual([server["command"], server["args"][0]], ["glen", "lsp"])
        with Editor(self.compiler, *server["args"][1:]) as editor:
            self.assertIn("capabilities", editor.initialize())


class ExtensionTest(CommandTest):
    manifest = json.loads((EXTENSION / "package.json").read_text())
    grammar = json.loads((EXTENSION / manifest["contributes"]["grammars"][0]["path"]).read_text())

    def test_the_manifest_fits_the_compiler_and_the_files(self) -> None:
        self.assertIn(self.manifest["version"], self.glen("--version").stdout)
        contributed = self.manifest["contributes"]
        self.assertEqual(contributed["grammars"][0]["scopeName"], self.grammar["scopeName"])
        configuration = EXTENSION / contributed["languages"][0]["configuration"]
        self.assertEqual(json.loads(configuration.read_text())["comments"]["lineComment"], "//")
        script = (EXTENSION / self.manifest["main"]).read_text()
        read = re.findall(r'settings\.get\("(\w+)"', script)
        self.assertCountEqual([f"glen.{name}" for name in read],
                              contributed["configuration"]["properties"])

    def test_the_grammar_includes_each_of_its_rules_and_no_other(self) -> None:
        included = {rule["include"] for rule in rules_in(self.grammar) if "include" in rule}
        self.assertEqual(included, {f"#{name}" for name in self.grammar["repository"]})

    def test_the_grammar_knows_the_compiler_s_keywords(self) -> None:
        words = (PROJECT / "compiler/support/words.def").read_text().split("// Names with")[0]
        keywords = set(re.findall(r'GLEN_WORD\(\w+, "(\w+)"\)', words))
        patterns = " ".join(rule.get("match", "") for rule in rules_in(self.grammar))
        known = set(re.findall(r"\w+", patterns.replace(r"\b", " ")))
        # These are written as a region and as a call, and are coloured so.
        self.assertEqual(keywords - known, {"any", "iso"})

    def test_the_grammar_colours_a_contextual_word_only_in_its_place(self) -> None:
        keywords = "|".join(rule["match"]
                            for rule in self.grammar["repository"]["keywords"]["patterns"]
                            if rule["name"].startswith(("keyword.", "storage.")))
        for line, found in {"inl struct Event union packed {": ["inl", "union", "packed"],
                            "step extern func(int) int;": ["extern", "func"],
                            "both = union(a, b);": [],
                            "task = spawn serve(jobs);": ["spawn"],
                            "spawn = queue.spawn;": []}.items():
            self.assertEqual(re.findall(keywords, line), found)

    def test_the_grammar_finds_a_format_only_at_the_end_of_an_insertion(self) -> None:
        pattern = self.grammar["repository"]["format"]["match"]
        for insertion, found in {"{x:>8.2}": [":>8.2"], "{s:-<{w}}": [":-<{w}"],
                                 "{n:04x}": [":04x"], "{pad(s, width: 8)}": [],
                                 "{pad(s, width:8)}": []}.items():
            self.assertEqual(re.findall(pattern, insertion), found)
