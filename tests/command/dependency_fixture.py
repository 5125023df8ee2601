"""What the tests of dependencies share."""
import tomllib

from command.project_fixture import ProjectTest, printing


def giving(name: str, value: int | str, *imports: str) -> str:
    return "".join(f"import {package}.*;\n" for package in imports) + \
        f"func {name}() int {{ {value} }}\n"


class DependencyTest(ProjectTest):
    def add(self, *words: str) -> str:
        return self.in_app("add", *words).expect_status(0).stdout

    def pins(self) -> dict[str, str]:
        lock = tomllib.loads((self.app / "glen.lock").read_text())
        return {name: pin["commit"] for name, pin in lock["dependencies"].items()}

    def use(self, name: str) -> None:
        self.write("app/main.glen", printing(name, value=f"{name}()"))
