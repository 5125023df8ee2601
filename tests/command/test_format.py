"""`glen fmt`: its style, what it must keep, and how it treats files."""
import os
import random
import stat
import unittest
from pathlib import Path

from command.fixture import CommandTest, spellings
from command.respacing import comments, respace, tokens
from harness.process import run
from style.sources import formatted_sources

SAMPLES = Path(__file__).resolve().parent / "formatting"
MESSY = "func one( )int{1}"
TIDY = "func one() int { 1 }\n"
SEED = int(os.environ.get("GLEN_TEST_SEED", "1"))


class FormatTest(CommandTest):
    def formatted(self, texts: list[str]) -> list[str]:
        """Formats each text as a file, and checks that a second run would change nothing."""
        paths = [self.folder / f"{index}.glen" for index in range(len(texts))]
        for path, text in zip(paths, texts):
            path.write_bytes(text.encode())
        self.glen("fmt", *paths).expect_status(0)
        self.assertEqual(self.glen("fmt", "--check", *paths).stdout, "")
        return [path.read_bytes().decode() for path in paths]


class StyleTest(FormatTest):
    def test_samples(self) -> None:
        for name in ("spacing", "long_lines", "comments", "c_forms"):
            with self.subTest(name):
                [result] = self.formatted([(SAMPLES / f"{name}.before").read_text()])
                self.assertEqual(result, (SAMPLES / f"{name}.after").read_text())

    def test_files_as_people_save_them(self) -> None:
        clean = 'func f() {\n  // a\n  g("""b\nc""");\n}\n'
        saved = [*spellings(clean).values(), f"\n\n{clean}\n\n"]
        self.assertEqual(self.formatted(saved), [clean] * len(saved))

    def test_files_without_code(self) -> None:
        self.assertEqual(self.formatted(["", " \n\n", "  // a"]), ["", "", "// a\n"])

    def test_large_input(self) -> None:
        """Work that grew with the square of any of these would pass the limit on time."""
        count = 200_000
        self.write("large.glen", "".join([
            "const A=[" + "1," * count + "];",
            "func f(){" + "g(1);" * count + "h(" + "x," * count + ");}",
            "// a\n" * count,
            "const B=" + "f(" * 300 + "1" + "+1" * 5000 + ")" * 300 + ";"]))
        self.compiler.invoke_confined("fmt", "large.glen", folder=self.folder).expect_status(0)
        self.glen("fmt", "--check", "large.glen").expect_status(0)


class RespacingTest(FormatTest):
    def setUp(self) -> None:
        super().setUp()
        self.chance = random.Random(SEED)
        sources = [path for path in formatted_sources() if path.suffix == ".glen"]
        paths = self.chance.sample(sources, 120) + sorted(SAMPLES.glob("*.after"))
        self.originals = [path.read_text() for path in paths]

    def tree_of(self, text: str) -> str:
        (self.folder / "tree.glen").write_bytes(text.encode())
        return self.glen("check", "tree.glen", "--emit", "ast").stdout

    def test_spaces_within_lines_make_no_difference(self) -> None:
        texts = [respace(text, self.chance, moves_lines=False) for text in self.originals]
        for original, result in zip(self.formatted(self.originals), self.formatted(texts)):
            self.assertEqual(result, original)

    def test_tokens_comments_and_tree_are_kept(self) -> None:
        texts = [respace(text, self.chance, moves_lines=True) for text in self.originals]
        pairs = list(zip(texts, self.formatted(texts)))
        for text, result in pairs:
            self.assertEqual(tokens(result), tokens(text))
            self.assertEqual(comments(result), comments(text))
        trees = [(self.tree_of(text), self.tree_of(result)) for text, result in pairs[-30:]]
        self.assertTrue(any(before for before, _ in trees))
        for before, after in trees:
            self.assertEqual(after, before)


class FilesTest(CommandTest):
    def test_folders_are_searched_to_any_depth(self) -> None:
        sources = [self.write(name, MESSY) for name in ("a/x.glen", "a/b %/c/y z.vale", "z.glen")]
        others = [self.write(name, MESSY) for name in ("a/notes.txt", "a/.git/x.glen", "w.glen")]
        (self.folder / "a/loop").symlink_to(self.folder)
        self.assertEqual(self.glen("fmt", "a", "z.glen").expect_status(0).stdout, "")
        self.assertEqual([path.read_text() for path in sources], [TIDY] * 3)
        self.assertEqual([path.read_text() for path in others], [MESSY] * 3)

    def test_check_names_files_and_writes_nothing(self) -> None:
        messy = self.write("a/messy.glen", MESSY)
        self.write("a/tidy.glen", TIDY)
        self.assertEqual(self.glen("fmt", "a", "--check").expect_status(1).stdout, "a/messy.glen\n")
        self.assertEqual(messy.read_text(), MESSY)
        self.assertEqual(self.glen("fmt", "--check", "a/tidy.glen").expect_status(0).stdout, "")

    def test_formatted_file_is_not_touched(self) -> None:
        path = self.write("a.glen", TIDY)
        os.utime(path, (1, 1))
        self.glen("fmt", "a.glen").expect_status(0)
        self.assertEqual(path.stat().st_mtime, 1)

    def test_file_is_replaced_whole_through_its_link(self) -> None:
        path = self.write("real.glen", MESSY)
        path.chmod(0o764)
        link = self.folder / "link.glen"
        link.symlink_to("real.glen")
        with path.open() as reader:
            self.glen("fmt", "link.glen").expect_status(0)
            self.assertEqual(reader.read(), MESSY)
        self.assertTrue(link.is_symlink())
        self.assertEqual(path.read_text(), TIDY)
        self.assertEqual(stat.S_IMODE(path.stat().st_mode), 0o764)
        self.assertEqual(self.file_names(), ["link.glen", "real.glen"])

    def test_write_that_is_cut_short_loses_nothing(self) -> None:
        path = self.write("a.glen", MESSY)
        outcome = run(["prlimit", "--fsize=4", "--core=0", self.compiler.binary, "fmt", path])
        self.assertNotEqual(outcome.status, 0)
        self.assertEqual(path.read_text(), MESSY)
        self.assertEqual(self.file_names(), ["a.glen"])

    @unittest.skipIf(os.geteuid() == 0, "root may write any file")
    def test_read_only_file_is_left(self) -> None:
        self.write("a.glen", MESSY).chmod(0o444)
        self.assert_refused(self.glen("fmt", "a.glen"), "cannot write `a.glen`")

    def test_failures_do_not_stop_the_other_files(self) -> None:
        broken = self.write("a.glen", "func one( {1}")
        messy = self.write("b.glen", MESSY)
        outcome = self.glen("fmt", "missing.glen", "a.glen", "b.glen").expect_status(1)
        self.assertIn("cannot read `missing.glen`", outcome.stderr)
        self.assertIn("a.glen:1:11: error[syntax.expected]", outcome.stderr)
        self.assertEqual((broken.read_text(), messy.read_text()), ("func one( {1}", TIDY))

    def test_result_that_reads_differently_is_not_written(self) -> None:
        # Without its spaces, `'('` is a character.
        text = "func f() { x = '  ( 'g()); }\n"
        path = self.write("a.glen", text)
        self.assertIn("cannot be formatted", self.glen("fmt", "a.glen").expect_status(1).stderr)
        self.assertEqual(path.read_text(), text)

    def test_bad_paths(self) -> None:
        self.write("empty/notes.txt", MESSY)
        os.mkfifo(self.folder / "pipe.glen")
        self.assert_refused(self.glen("fmt"), "needs a source file or a folder")
        for path in ("empty", "empty/notes.txt", "pipe.glen"):
            self.assert_refused(self.glen("fmt", path), path)
