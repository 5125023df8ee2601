"""Puts part of a rule in a function of its own, where the optimizer knows less or more about it."""
from fuzz.programs.kinds import KINDS

NO_INLINE = "#!NoInline\n"


def outlined(arguments: dict[str, str], body: str, is_pure: bool, result: str = "int",
             attribute: str = "$attribute") -> str:
    """A call of a new function, which takes the name 9.

    `arguments` is keyed by the kind and digit of each parameter, as in `ref2`. From the call on,
    those digits name the parameters, so the call should end its rule.
    """
    values = "".join(f", {value}" for value in arguments.values())
    parameters = "".join(f", $bind:{name} {KINDS[name[:-1]].type}" for name in arguments)
    purity, marker = ("pure ", "$pure") if is_pure else ("", "")
    return (f"$new:function9(dial{values})⟦{attribute} {purity}func $9(dial int{parameters}) "
            f"{KINDS[result].type} {{ $apart {marker} {body} }}⟧")
