"""Errors and traps tell the user where to look and what to do."""
import os
import pty
import re
import subprocess
import tty

from command.fixture import UNKNOWN_NAME, CommandTest
from harness.compiler import ERROR_STATUS, OPTIMIZATION_LEVELS, TRAP_STATUS
from harness.process import run
from harness.reports import compile_errors

COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class CompileErrorTest(CommandTest):
    def message_for(self, source: str) -> str:
        self.write("wrong.glen", source)
        outcome = self.glen("check", "wrong.glen").expect_status(ERROR_STATUS)
        self.assertEqual(outcome.stdout, "")
        return outcome.stderr

    def test_the_source_line_is_shown_with_a_caret_under_the_fault(self) -> None:
        lines = self.message_for(UNKNOWN_NAME).splitlines()
        column = UNKNOWN_NAME.index("missing") + 1
        self.assertRegex(lines[0], rf"^wrong\.glen:1:{column}: error\[name\.[\w-]+\]: .*missing")
        quoted = next(i for i, line in enumerate(lines) if line.endswith(UNKNOWN_NAME.strip()))
        self.assertEqual(lines[quoted + 1].index("^"), lines[quoted].index("missing"))

    def test_the_other_place_is_shown(self) -> None:
        message = self.message_for("""\
            struct Ship { hp int; }
            exported func main() {
              ship = Ship(1);
              newOwner = ship;
              println("far enough that the move is not shown merely as a neighbouring line");
              println("of the use");
              println(ship.hp);
            }
            """)
        self.assertRegex(message, r"\Awrong\.glen:7:\d+: error\[move")
        self.assertIn("newOwner = ship;", message)

    def test_a_known_fix_is_given(self) -> None:
        message = self.message_for("""\
            struct Ship { hp int; }
            exported func main() {
              tern = Ship(1);
              seen = &Ship(2);
              set seen = tern;
              println(seen.hp);
            }
            """)
        self.assertIn("&tern", message)

    def test_a_name_from_the_next_file_suggests_building_the_folder(self) -> None:
        self.write("helpers.glen", "func twice(n int) int { n * 2 }\n")
        message = self.message_for("exported func main() { println(twice(2)); }\n")
        self.assertIn("name their folder", message)

    def test_one_run_reports_each_function_once(self) -> None:
        message = self.message_for("""\
            func first() int { 1 + ; }
            func second() int { x = missing; return x + x; }
            exported func main() { flag bool = first() + second(); }
            """)
        found = sorted((error.line, error.error_class) for error in compile_errors(message))
        self.assertEqual(found, [(1, "syntax"), (2, "name"), (3, "type")])


class ColourTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.command = (self.compiler.binary, "check", self.write("wrong.glen", UNKNOWN_NAME))
        self.plain_message = run(self.command).expect_status(ERROR_STATUS).stderr

    def message_on_terminal(self, no_color: str) -> str:
        """An empty NO_COLOR counts as unset."""
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        with open(terminal, "wb") as stream:
            tty.setraw(terminal)
            run(self.command, stderr=stream, environment={"TERM": "xterm", "NO_COLOR": no_color})
        return read_until_hang_up(screen)

    def test_a_pipe_gets_no_colour(self) -> None:
        self.assertNotRegex(self.plain_message, COLOUR)

    def test_a_terminal_gets_the_same_words_in_colour(self) -> None:
        message = self.message_on_terminal(no_color="")
        self.assertRegex(message, COLOUR)
        self.assertEqual(COLOUR.sub("", message), self.plain_message)

    def test_no_color_turns_it_off(self) -> None:
        self.assertEqual(self.message_on_terminal(no_color="1"), self.plain_message)


class TrapTest(CommandTest):
    def test_a_trap_in_the_library_names_the_users_call_after_all_earlier_output(self) -> None:
        self.write("trap.glen", """\
            exported func main() {
              numbers = List<int>();
              numbers.add(1);
              println("before");
              println(numbers.get(41));
            }
            """)
        for level in OPTIMIZATION_LEVELS:
            with self.subTest(level):
                outcome = run([self.compiler.binary, "run", "trap.glen", level],
                              folder=self.folder, stderr=subprocess.STDOUT)
                self.assertRegex(outcome.expect_status(TRAP_STATUS).stdout,
                                 r"\Abefore\ntrap\.glen:5:\d+: trap\[bounds\]: .*\b41\b.*\b1\b")


def read_until_hang_up(screen: int) -> str:
    """Linux reports the end of a terminal's output as an error."""
    data = b""
    try:
        while chunk := os.read(screen, 4096):
            data += chunk
    except OSError:
        pass
    return data.decode()
