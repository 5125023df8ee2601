"""What the tests of projects start from. Every repository is a local folder."""
from pathlib import Path

from command.fixture import CommandTest
from harness.process import Outcome, Word, run

# With these, the same files give the same commit on every machine.
GIT_SETTINGS = {
    "GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{role}_{field}": value for role in ("AUTHOR", "COMMITTER") for field, value in
       {"NAME": "Test", "EMAIL": "test@example.invalid", "DATE": "2020-01-01T00:00:00Z"}.items()}}


def manifest(name: str, *dependencies: str, settings: str = "") -> str:
    table = "".join(f"{line}\n" for line in dependencies)
    return f'format = 1\nname = "{name}"\n{settings}\n' + (table and f"[dependencies]\n{table}")


def printing(*packages: str, value: str) -> str:
    imports = "".join(f"import {package}.*;\n" for package in packages)
    return f"{imports}exported func main() {{ println({value}); }}\n"


class ProjectTest(CommandTest):
    """Each test gets a project, `app`, beside which it may make others."""

    def setUp(self) -> None:
        super().setUp()
        self.glen("new", "app").expect_status(0)
        self.app = self.folder / "app"

    def in_app(self, *words: Word, **environment: str) -> Outcome:
        return run([self.compiler.binary, *words], folder=self.app,
                   environment={**GIT_SETTINGS, **environment})

    def output(self, **environment: str) -> str:
        outcome = self.in_app("run", "-O0", **environment).expect_status(0)
        self.assertRegex(outcome.stderr, r"\A(moved .*\n)*\Z")
        return outcome.stdout.strip()

    def git(self, repository: str, *words: Word) -> str:
        outcome = run(["git", "-C", self.folder / repository, *words], environment=GIT_SETTINGS)
        return outcome.expect_status(0).stdout.strip()

    def library(self, name: str, source: str, *dependencies: str, settings: str = "") -> Path:
        self.write(f"{name}/lib.glen", source)
        text = manifest(Path(name).stem, *dependencies, settings=settings)
        return self.write(f"{name}/glen.toml", text).parent

    def commit(self, repository: str) -> str:
        """Commits all that the folder holds, and gives the commit's id."""
        self.git(repository, "init", "--quiet", "--initial-branch=main")
        self.git(repository, "add", "--all")
        self.git(repository, "commit", "--quiet", "--message=change")
        return self.git(repository, "rev-parse", "HEAD")

    def publish(self, name: str, source: str, *dependencies: str) -> str:
        self.library(name, source, *dependencies)
        return self.commit(name)

    def url(self, repository: str) -> str:
        return (self.folder / repository).as_uri()

    def from_git(self, name: str, repository: str = "") -> str:
        """A line for a manifest."""
        return f'{name} = {{ git = "{self.url(repository or name)}" }}'

    def stored(self) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in self.app.glob("glen.*")}

    def assert_refused_unchanged(self, *words: str, culprit: str, **environment: str) -> str:
        before = self.stored()
        outcome = self.in_app(*words, **environment)
        self.assert_refused(outcome, culprit)
        self.assertEqual(self.stored(), before)
        self.assertFalse((self.app / ".glen/fetching").exists())
        return outcome.stderr
