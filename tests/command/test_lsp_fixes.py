"""Quick fixes, and completions that add an import."""
from command.editor import Document, Json, apply_edits, position_at
from command.editor_fixture import EditorTest
from command.fixture import spellings
from command.help_cases import CASES, PACKAGES
from command.test_helps import SPAN, whole_program


class FixTest(EditorTest):
    def fixes(self, document: Document, **context: Json) -> dict[str, str]:
        """The text that each fix would give, by its title."""
        whole = {"start": position_at("", 0), "end": position_at(document.text, len(document.text))}
        actions = document.ask("codeAction", range=whole, context={"diagnostics": [], **context})
        return {action["title"]: apply_edits(document.text, action["edit"]["changes"][document.uri])
                for action in actions}

    def test_the_code_of_a_help_goes_where_it_belongs(self) -> None:
        for wrong, mended in {
                "count = 1; println(cuont);": "count = 1; println(count);",
                "println(true&&false);": "println(true and false);",
                "println(!true);": "println(not true);",
                "n = 1; n = 2; println(n);": "n = 1; set n = 2; println(n);",
                "s = Ship(1); _t = &s; set _t = s;": "s = Ship(1); _t = &s; set _t = &s;",
                "s = Ship(1); _t = s; look(&s);": "s = Ship(1); _t = &s; look(&s);",
                "s = Ship(1); s.hp = 2;": "s = Ship(1); set s.hp = 2;",
                "println([1].len);": "println([1].len());",
                "unsafe func g() { } func f() { g(); }":
                "unsafe func g() { } func f() { unsafe { g() }; }",
                "spare = 1;": "_spare = 1;",
                "attempt();": "_ = attempt();",
                "func f(s &Ship) i64 { s.hp }": "func f(s &Ship) i64 { i64(s.hp) }",
                "func f<T>(a T) T { a + a }": "func f<T>(a T) T where func +(&T, &T) T { a + a }",
                }.items():
            with self.subTest(wrong):
                document = self.open("main.glen", whole_program(wrong))
                self.assertIn(whole_program(mended), self.fixes(document).values())

    def test_every_fix_that_is_offered_leaves_no_error(self) -> None:
        for name, text in PACKAGES.items():
            self.write(name, text)
        offered = 0
        document = self.open("main.glen", "\n")
        for case in CASES:
            document.replace(document.text, SPAN.sub(r"\1", whole_program(case.program)))
            for title, mended in self.fixes(document).items():
                offered += 1
                with self.subTest(program=case.program, fix=title):
                    document.replace(document.text, mended)
                    self.assertEqual(document.errors(), [])
        self.assertGreater(offered, 50)

    def test_an_import_goes_above_the_others_or_below_the_opening_comment(self) -> None:
        use = "/// Mine.\nfunc f(_ &Deque<int>) { }\n"
        added = "import stdlib.collections.deque.*;\n"
        for start, mended in {"": f"{added}\n", "// A file.\n\n": f"// A file.\n\n{added}\n",
                              "import stdlib.io.*;\n": f"{added}import stdlib.io.*;\n"}.items():
            for name in ("plain", "byte-order mark", "CRLF"):
                with self.subTest(start=start, spelling=name):
                    document = Document(self.editor, self.folder / "main.glen",
                                        spellings(start + use)[name])
                    self.assertEqual(self.fixes(document),
                                     {f"Add `{added.strip()}`": spellings(mended + use)[name]})

    def test_only_the_kinds_that_are_asked_for_are_given(self) -> None:
        document = self.open("main.glen", whole_program("printn(1);"))
        self.assertEqual(self.fixes(document, only=["source.organizeImports"]), {})
        self.assertTrue(self.fixes(document, only=["quickfix"]))


class ImportCompletionTest(EditorTest):
    def items(self, document: Document, place: str) -> dict[str, Json]:
        return {item["label"]: item for item in document.ask("completion", place)["items"]}

    def test_a_name_from_another_package_brings_its_import(self) -> None:
        self.write("text/words/a.glen", "func shout() { }\npriv func secret() { }\n")
        document = self.open("main.glen", "exported func main() { shout(); }\n")
        items = self.items(document, "sh$out")
        self.assertNotIn("secret", items)
        self.assertNotIn("additionalTextEdits", items["println"])
        self.assertEqual(items["Deque"]["detail"], "import stdlib.collections.deque.*;")
        document.replace(document.text,
                         apply_edits(document.text, items["shout"]["additionalTextEdits"]))
        self.assertEqual(document.diagnostics(), [])
        self.assertNotIn("additionalTextEdits", self.items(document, "sh$out")["shout"])

    def test_an_import_is_completed_folder_by_folder(self) -> None:
        self.write("text/words/a.glen", "")
        self.write("not a name/a.glen", "")
        document = self.open("main.glen", "import t\nimport text.\nimport stdlib.collections.d\n"
                             "exported func main() { }\n")
        self.assertEqual(list(self.items(document, "import t$\n")), ["stdlib", "text"])
        self.assertEqual(list(self.items(document, "text.$")), ["words", "*"])
        self.assertIn("deque", self.items(document, "collections.d$"))
