"""What every test of `glen lsp` starts from."""
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager

from command.editor import CAPABILITIES, Document, Editor, ErrorCode, Json, Refused
from command.fixture import CommandTest

FLEET = """\
    /// A boat with a name.
    struct Ship {
      name str;
      /// Falls when it is hit.
      hp! int;
    }

    const LIMIT = 100;

    /// The one with the most `hp`.
    pure func strongest(ships &List<Ship>) &Ship {
      best = ships[0];
      foreach ship in ships {
        if ship.hp > best.hp { set best = ship; }
      }
      return best;
    }

    /// Mends it, up to the limit.
    func repair(self &Ship, amount int) { set self.hp = min(self.hp + amount, LIMIT); }

    exported func main() {
      fleet = List<Ship>();
      fleet.add(Ship("Heron", 40));
      leader = strongest(&fleet);
      leader.repair(5);
      println("{leader.name} leads");
    }
    """


class EditorTest(CommandTest):
    """Each test also gets a server of its own, which has been initialized."""

    capabilities: Json = CAPABILITIES

    def setUp(self) -> None:
        super().setUp()
        self.editor = self.enterContext(Editor(self.compiler))
        self.editor.initialize(self.capabilities)

    def open(self, name: str, text: str | None = None) -> Document:
        """Opens a file. With a `text`, that is unsaved, and the file need not exist."""
        path = self.folder / name
        source = path.read_bytes().decode() if text is None else textwrap.dedent(text)
        return Document(self.editor, path, source)

    @contextmanager
    def assert_error(self, code: ErrorCode, words: str = "") -> Iterator[None]:
        with self.assertRaisesRegex(Refused, words or ".") as caught:
            yield
        self.assertEqual(caught.exception.code, code)
