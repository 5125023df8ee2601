"""The examples that wrap C libraries."""
import re
import shutil
from pathlib import Path

from command.binding_probes import recorded_arguments
from command.fixture import CommandTest
from harness.layout import EXAMPLES
from harness.process import output_of, run

WRAPPERS = {"snake": "screen", "standings": "sqlite"}
NO_DISPLAY = {"SDL_VIDEODRIVER": "dummy"}


class WrapperTest(CommandTest):
    def test_there_is_no_c_and_only_the_wrapper_is_unsafe(self) -> None:
        for example, wrapper in WRAPPERS.items():
            files = [path for path in (EXAMPLES / example).rglob("*") if path.is_file()]
            self.assertEqual({path.suffix for path in files}, {".glen", ".toml"})
            outside = [path for path in files if path.suffix == ".glen"
                       and not path.is_relative_to(EXAMPLES / example / wrapper)]
            code = re.sub(r"//.*", "", "".join(path.read_text() for path in outside))
            self.assertEqual(re.findall(r"\b(?:unsafe|extern|import \S+)", code),
                             [f"import {wrapper}.*;"])

    def test_the_bindings_can_be_made_again(self) -> None:
        for example, wrapper in WRAPPERS.items():
            shutil.copytree(EXAMPLES / example, self.folder / example)
            file = self.folder / example / wrapper / "c/bindings.glen"
            arguments = recorded_arguments(file.read_text())
            file.unlink()
            self.glen("bind", *arguments, "-o", file.parent).expect_status(0)
            self.glen("check", example, "--deny-warnings").expect_status(0)

    def test_sqlite_keeps_values_and_drops_its_functions(self) -> None:
        shutil.copytree(EXAMPLES / "standings/sqlite", self.folder / "sqlite")
        source = self.write("main.glen", r"""
            import sqlite.*;
            struct Greeter { name str; calls! i64 = 0; }
            func drop(self Greeter) {
              [name, calls] = self;
              println("{name} after {calls}");
            }
            func call(greeter ref Greeter, arguments List<Value>) Result<Value, Error> {
              set greeter.calls += 1;
              return Ok(Text("{greeter.name} {arguments[0]}"));
            }
            exported func main() Result<void, Error> {
              if Err[error] = openDatabase("no/such/folder") { println(error); }
              database = openDatabase(":memory:")?;
              database.define("greet", 1, Greeter("hello"))?;
              values List<Value> = [Null(), Integer(I64_MIN), Real(0.5), Text(""), Text("a\0é")];
              row = database.query("SELECT ?, ?, ?, ?, hex(greet(?))", values)?;
              println(row[0].join("|"));
              database.define("greet", 1, Greeter("bye"))?;
              println(database.define("greet", -5, Greeter("refused")).isErr());
              println(database.query("SELECT 1", [Null()]).isErr());
              println(database.query(" -- nothing")?.len());
              return Ok();
            }
            """)
        self.assertEqual(output_of([self.build(source, "-O0", "--check-leaks", "-l", "sqlite3")]),
                         "unable to open database file\n"
                         "NULL|-9223372036854775808|0.5||68656C6C6F206100C3A9\n"
                         "hello after 1\nrefused after 0\ntrue\ntrue\n0\nbye after 0\n")


class SnakeTest(CommandTest):
    def play(self, snake: Path, *moves: str) -> list[str]:
        return run([snake, *moves], environment=NO_DISPLAY).expect_status(0).stdout.splitlines()

    def test_keys_go_through_sdl_and_the_picture_comes_back(self) -> None:
        snake = self.build(EXAMPLES / "snake", "--check-leaks")
        grass = "." * 16
        self.assertEqual(self.play(snake, "...d.r"), [
            *[grass] * 4,
            "......o.........",
            "......o.........",
            "......oo...@....",
            *[grass] * 3,
            "still going, with a score of 1"])
        self.assertEqual(self.play(snake, "l"), self.play(snake, "."))
        self.assertEqual(self.play(snake, "uuuuu")[-1], "game over, with a score of 0")
        self.assertEqual(self.play(snake, "q...")[-1], "game over, with a score of 0")
        # With no player, it runs into the wall.
        self.assertEqual(self.play(snake), ["game over, with a score of 1"])
        refused = run([snake], environment={"SDL_VIDEODRIVER": "absent"}).expect_status(1)
        self.assertIn("absent", refused.stderr)
