"""A page that is untrue must fail, or the manual's tests would prove nothing."""
from command.fixture import HELLO, UNKNOWN_NAME, CommandTest
from harness.failure import Failure
from manual.page import faults_of

TRAPS = 'exported func main() { panic("stop"); }\n'


def block(fence: str, text: str) -> str:
    return f"```{fence}\n{text}```\n"


HELLO_FILE = block("glen", f"// hello.glen\n{HELLO}")


def session(text: str) -> str:
    return HELLO_FILE + block("console", text)


TRUE_PAGES = {
    "a program": block("glen", HELLO),
    "declarations": block("glen", "const ONE = 1;\n"),
    "statements": block("glen statements", "println(1);\n"),
    "an error": block("glen error[name.unknown]", UNKNOWN_NAME),
    "a trap": block("glen trap[panic]", TRAPS),
    "output": session("$ glen run hello.glen\nhello\n"),
    "elided output": session("$ seq 101 104\n1...1\n...\n104\n"),
    "typed input": session("$ cat\n(gdb) one\none\n"),
    "a status": session("$ echo no; exit 3\nno\n$ echo $?\n3\n"),
    "a continued file":
        HELLO_FILE + block("glen", "// hello.glen, continued\nfunc again() { main(); }\n"),
}

UNTRUE_PAGES = {
    "a wrong program": block("glen", UNKNOWN_NAME),
    "a program that traps": block("glen", TRAPS),
    "wrong declarations": block("glen", "const ONE = two;\n"),
    "wrong statements": block("glen statements", "println(two);\n"),
    "no error": block("glen error[name.unknown]", HELLO),
    "another error": block("glen error[name.private]", UNKNOWN_NAME),
    "another trap": block("glen trap[bounds]", TRAPS),
    "an unknown mark": block("glen ignored", HELLO),
    "no language": block("", HELLO),
    "a wrong file that no command names": block("glen", f"// wrong.glen\n{UNKNOWN_NAME}"),
    "a wrong file that is replaced": block("glen", f"// hello.glen\n{UNKNOWN_NAME}") + HELLO_FILE,
    "other output": session("$ glen run hello.glen\ngoodbye\n"),
    "output that is left out": session("$ glen run hello.glen\n"),
    "other output around an ellipsis": session("$ seq 3\n1\n...\n4\n"),
    "a silent failure": session("$ false\n"),
}


class PageTest(CommandTest):
    def test_true_pages_pass(self) -> None:
        for name, page in TRUE_PAGES.items():
            with self.subTest(name):
                self.assertEqual(faults_of(page, self.compiler), [])

    def test_untrue_pages_fail(self) -> None:
        for name, page in UNTRUE_PAGES.items():
            with self.subTest(name):
                self.assertEqual(len(faults_of(page, self.compiler)), 1)

    def test_a_block_that_is_not_closed_fails(self) -> None:
        with self.assertRaises(Failure):
            faults_of(f"```glen\n{HELLO}", self.compiler)
