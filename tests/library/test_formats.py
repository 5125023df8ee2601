"""Random formats, in the runtime and in the reference interpreter, beside Python's."""
import random
import re
import struct

from command.fixture import CommandTest
from harness.process import output_of
from library.oracle import SEED

COUNT = 600
INTEGER_TYPES = [f"{sign}{bits}" for sign in "iu" for bits in (8, 16, 32, 64)]


def draw_integer(dice: random.Random) -> tuple[str, str, str]:
    """Each `draw_` function gives a Glen expression, a format, and the text that they make."""
    kind = dice.choice(INTEGER_TYPES)
    bits, is_signed = int(kind[1:]), kind[0] == "i"
    value = dice.getrandbits(dice.randint(1, bits))
    if is_signed and (value >> (bits - 1) or dice.random() < 0.3):
        value = -dice.choice((value % 2**(bits - 1), 2**(bits - 1)))
    notation = dice.choice(("", "", "x", "X", "b", "o"))
    spec = draw_number_layout(dice) + notation
    return f"{value}{kind}", spec, format(value % 2**bits if notation else value, spec)


def draw_float(dice: random.Random) -> tuple[str, str, str]:
    is_single = dice.random() < 0.3
    value = dice.choice((dice.uniform(-1, 1) * 10 ** dice.randint(-30, 30),
                         dice.uniform(-999, 999), dice.randint(-40, 40) / 16))
    if is_single:
        [value] = struct.unpack("f", struct.pack("f", value))
    literal = f"f32({value!r}f64)" if is_single else f"{value!r}f64"
    layout, precision = draw_number_layout(dice), dice.choice((0, 1, 2, 3, 8, 19, 20, 60))
    if dice.random() < 0.7:
        return literal, f"{layout}.{precision}", format(value, f"{layout}.{precision}f")
    # Python's exponent has a sign and two digits. Glen's is shorter, and is padded to make up.
    exponent = format(value, f".{precision}e").split("e")[1]
    surplus = len(exponent) - len(str(int(exponent)))
    wider = re.sub(r"[1-9]\d*$", lambda width: str(int(width[0]) + surplus), layout)
    text = format(value, f"{wider}.{precision}e").replace(f"e{exponent}", f"e{int(exponent)}")
    return literal, f"{layout}.{precision}e", text


def draw_text(dice: random.Random) -> tuple[str, str, str]:
    value = "".join(dice.choices("ab é€😀", k=dice.randint(0, 8)))
    spec = draw_alignment(dice) + draw_width(dice) + dice.choice(("", "", ".0", ".3", ".20"))
    return f'"{value}"', spec, format(value, spec)


def draw_number_layout(dice: random.Random) -> str:
    """Zeros come with no alignment, since Python lets that win, and Glen does not."""
    sign = dice.choice(("", "", "+"))
    if dice.random() < 0.3:
        return f"{sign}0{dice.randint(1, 40)}"
    return draw_alignment(dice) + sign + draw_width(dice)


def draw_alignment(dice: random.Random) -> str:
    fill = dice.choice(("", "*", "-", "<", "é", "€", "😀"))
    return dice.choice(("", fill + dice.choice("<>^")))


def draw_width(dice: random.Random) -> str:
    return dice.choice(("", str(dice.randint(1, 12)), str(dice.randint(1, 80))))


class FormatsTest(CommandTest):
    def test_random_formats(self) -> None:
        dice = random.Random(SEED)
        cases = [dice.choice((draw_integer, draw_float, draw_text))(dice) for _ in range(COUNT)]
        insertions = [f"{{{value}:{spec}}}" if spec else f"{{{value}}}" for value, spec, _ in cases]
        body = "".join(f'  println("[{insertion}]");\n' for insertion in insertions)
        source = self.write("formats.glen", f"exported func main() {{\n{body}}}\n")
        interpreter = self.compiler.binary.with_name("glen-interpret")
        for command in ([self.build(source, "-O0")], [interpreter, source]):
            lines = output_of(command).splitlines()
            for insertion, (*_, expected), line in zip(insertions, cases, lines, strict=True):
                self.assertEqual(line, f"[{expected}]", f"{insertion} in {command[0]}")
