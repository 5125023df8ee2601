"""Changes to a program that must not change what it does."""
import random

from fuzz.tokens import Program


def reordered(source: str, dice: random.Random) -> str:
    """With its declarations shuffled. `glen check` must give the same verdict on both."""
    program = Program(source)
    declarations = [program.quote(part).strip() for part in program.declarations]
    dice.shuffle(declarations)
    declarations.sort(key=lambda text: not text.startswith("import "))
    return "".join(f"{text}\n" for text in declarations)


def with_purity_flipped(source: str, dice: random.Random) -> str:
    """With `pure` added to or taken from one function or block. It may no longer compile."""
    program = Program(source)
    places = [index for index, token in enumerate(program.tokens)
              if token.text in ("func", "block") and program.text_at(index + 1) != "("]
    if not places:
        return source
    # Most code writes something, so taking `pure` away is the likelier to compile.
    weights = [4 if program.text_at(index - 1) == "pure" else 1 for index in places]
    [index] = dice.choices(places, weights)
    if program.text_at(index - 1) == "pure":
        return str(program.replace(slice(index - 1, index), "")) + "\n"
    return str(program.replace(slice(index, index), " pure ")) + "\n"
