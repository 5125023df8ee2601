"""Programs that each grow in one way, and what they print.

Every value derives from `seed`, the number of arguments, so that the compiler can fold nothing
away. The programs are run with none.
"""
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce

from bench.generated_program import large_program
from bench.sources import Sources


@dataclass(frozen=True)
class Program:
    sources: Sources
    # None if only a twin in another language knows it.
    answer: int | None


def lines(size: int) -> Program:
    return Program({"main.glen": large_program(size)["main.glen"]}, answer=None)


def statements(size: int) -> Program:
    """Arithmetic, branches and checked stores, in turn."""
    body = ["cells = filled(seed + 16, 0);"]
    state, cells = 0, [0] * 16
    for i in range(size // 3):
        body += [f"set state = {_mix_code('state', i)};",
                 f"if state < {i} {{ set state ^= cells[{i % 16}]; }}",
                 "set cells[state & 15] = state >> 3;"]
        state = _mix(state, i)
        if state < i:
            state ^= cells[i % 16]
        cells[state & 15] = state >> 3
    return _one_file([], body, state)


def plain_locals(size: int) -> Program:
    """Each is used again much later, so that many are live at once."""
    body, values = ["v0 = seed;"], [0]
    for i in range(1, size):
        body.append(f"v{i} = {_mix_code(f'v{i - 1}', f'(v{i // 2} + {i})')};")
        values.append(_mix(values[i - 1], values[i // 2] + i))
    return _one_file([], [*body, f"set state = v{size - 1};"], values[-1])


def owning_locals(size: int) -> Program:
    """Strings and objects, in turn."""
    body, state = [], 0
    for i in range(size // 2):
        body += [f"text{i} = str(state);",
                 f"note{i} = Note(text{i}, {i});",
                 f"set state = stir(state, &note{i});"]
        state = _mix(state, len(str(state)) + i)
    stirred = _mix_code("state", "(note.text.len() + note.number)")
    return _one_file(["struct Note { text str; number int; }",
                      f"func stir(state int, note &Note) int {{ {stirred} }}"], body, state)


def overloads(size: int) -> Program:
    definitions = [f"inl struct Key{i} {{ value int; }}\n"
                   f"func stir(key Key{i}) int {{ {_mix_code('key.value', i)} }}"
                   for i in range(size)]
    body = [f"set state = stir(Key{i}(state));" for i in range(size)]
    return _one_file(definitions, body, _mix_all(range(size)))


def enum_match(size: int) -> Program:
    """Every variant holds a number and a string."""
    definitions = [
        _braces("enum Event", (f"Case{i} {{ value int; name str; }}" for i in range(size))),
        _match("&Event", (f"Case{i}[value, name] => {_mix_code('state', f'(value + {i})')}"
                          " + name.len()," for i in range(size)))]
    body = ["events = List<Event>();", 'name = "x".repeat(seed);',
            *(f"events.add(Case{i}(seed, name));" for i in range(size)),
            "foreach event in events { set state = stir(state, event); }"]
    return _one_file(definitions, body, _mix_all(range(size)))


def integer_match(size: int) -> Program:
    return _literal_match(size, "int", lambda i: str(i * 7), key="i * 7")


def string_match(size: int) -> Program:
    return _literal_match(size, "str", lambda i: f'"key{i}"', key='"key{i}"')


def constant_array(size: int) -> Program:
    values = [i * 7919 % 100_003 for i in range(size)]
    rows = (" ".join(f"{value}," for value in values[at:at + 10]) for at in range(0, size, 10))
    body = [f"foreach i in seed..TABLE.len() {{ set state = {_mix_code('state', 'TABLE[i]')}; }}"]
    return _one_file(["const TABLE ReadOnlySpan<int> = [", *rows, "];"], body, _mix_all(values))


def files(size: int) -> Program:
    return _many_files([f"step{i}.glen" for i in range(size)], imports=[])


def packages(size: int) -> Program:
    return _many_files([f"package{i}/step.glen" for i in range(size)],
                       imports=[f"import package{i}.*;" for i in range(size)])


def method_chain(size: int) -> Program:
    definitions = ["inl struct Hash { value int; }",
                   f"func stir(self Hash, n int) Hash {{ Hash({_mix_code('self.value', 'n')}) }}"]
    body = ["set state = Hash(seed)", *(f"  .stir({i})" for i in range(size)), "  .value;"]
    return _one_file(definitions, body, _mix_all(range(size)))


def generic_chain(size: int) -> Program:
    """Each generic function instantiates the next, and hands its bound on."""
    def step(i: int, result: str) -> str:
        return f"func step{i}<T>(item &T, state int) int where func weigh(&T) int {{ {result} }}"

    definitions = ["struct Item { weight int; }", "func weigh(item &Item) int { item.weight }",
                   *(step(i, f"step{i + 1}(item, {_mix_code('state', i)} + weigh(item))")
                     for i in range(size)),
                   step(size, "state")]
    return _one_file(definitions, ["set state = step0(Item(seed), state);"], _mix_all(range(size)))


def nested_types(size: int) -> Program:
    """Each call instantiates one function with the type that the call before it made."""
    definitions = ["inl struct Tagged<T> { value int; }",
                   "func stir<T>(tagged Tagged<T>, n int) Tagged<Tagged<T>> {",
                   f"  Tagged<Tagged<T>>({_mix_code('tagged.value', 'n')})", "}"]
    body = ["v0 = Tagged<int>(seed);", *(f"v{i + 1} = stir(v{i}, {i});" for i in range(size)),
            f"set state = v{size}.value;"]
    return _one_file(definitions, body, _mix_all(range(size)))


def impls(size: int) -> Program:
    definitions = ["interface Step { func stir(virtual self &Step, state int) int; }"]
    for i in range(size):
        stirred = _mix_code("state", f"(self.bias + {i})")
        definitions += [f"struct Step{i} {{ bias int; }}", f"impl Step for Step{i};",
                        f"func stir(self &Step{i}, state int) int {{ {stirred} }}"]
    body = ["steps = List<Step>();", *(f"steps.add(Step{i}(seed));" for i in range(size)),
            "foreach step in steps { set state = step.stir(state); }"]
    return _one_file(definitions, body, _mix_all(range(size)))


def lambdas(size: int) -> Program:
    apply = "func apply<F>(f &F, x int) int where func(&F, int) int { f(x) }"
    body = [f"set state = apply(x => {_mix_code('x', i)} + seed, state);" for i in range(size)]
    return _one_file([apply], body, _mix_all(range(size)))


def short_loops(size: int) -> Program:
    body, state, cells = ["cells = []int(seed + 4, i => i);"], 0, range(4)
    for i in range(size):
        stirred = _mix_code("state", f"(cell + {i})")
        body.append(f"foreach cell in cells {{ set state = {stirred}; }}")
        state = reduce(_mix, (cell + i for cell in cells), state)
    return _one_file([], body, state)


def inner_loops(size: int) -> Program:
    """Each call is inlined, and brings its loop into the one around them all."""
    definitions = [_braces("func stir(state int, count int, key int) int",
                           [f"foreach _ in 0..count {{ set state = {_mix_code('state', 'key')}; }}",
                            "return state;"])]
    calls = [f"set state = stir(state, seed + 2, {i});" for i in range(size)]
    state = reduce(_mix, (i for i in range(size) for _ in range(2)), 0)
    return _one_file(definitions, [_braces("foreach _ in 0..seed + 1", calls)], state)


def type_ring(size: int) -> Program:
    """Each type may own the next, and the last the first."""
    definitions = [f"struct Link{i} {{ value int; next Opt<Link{(i + 1) % size}>; }}"
                   for i in range(size)]
    definitions += [f"func make{i}(count int) Opt<Link{i}> {{\n"
                    f"  if count == 0 {{ return None(); }}\n"
                    f"  return Some(Link{i}(count, make{(i + 1) % size}(count - 1)));\n}}"
                    for i in range(size)]
    return _one_file(definitions, [f"set state = make0(seed + {size}).get().value;"], size)


def ref_targets(size: int) -> Program:
    """One `ref` is pointed at each local in turn."""
    body = [*(f"v{i} = seed + {i};" for i in range(size)), "chosen = ref v0;"]
    state = chosen = 0
    for i in range(size):
        body += [f"if state >= 0 {{ set chosen = ref v{i}; }}",
                 f"set state = {_mix_code('state', 'chosen')};"]
        chosen = i if state >= 0 else chosen
        state = _mix(state, chosen)
    return _one_file([], body, state)


def _literal_match(size: int, key_type: str, pattern: Callable[[int], str], key: str) -> Program:
    arms = [f"{pattern(i)} => {_mix_code('state', i)}," for i in range(size)]
    body = [f"foreach i in seed..{size} {{ set state = stir(state, {key}); }}"]
    return _one_file([_match(key_type, [*arms, "_ => 0,"])], body, _mix_all(range(size)))


def _many_files(names: list[str], imports: list[str]) -> Program:
    sources = {name: f"func step{i}(state int) int {{ {_mix_code('state', i)} }}\n"
               for i, name in enumerate(names)}
    body = [f"set state = step{i}(state);" for i in range(len(names))]
    return Program({**sources, "main.glen": _main(imports, body)}, _mix_all(range(len(names))))


def _one_file(definitions: list[str], body: list[str], answer: int) -> Program:
    return Program({"main.glen": _main(definitions, body)}, answer)


def _main(definitions: list[str], body: list[str]) -> str:
    whole_body = ["seed = args().len();", "state = seed;", *body, "println(state);"]
    return "\n".join([*definitions, _braces("exported func main()", whole_body), ""])


def _match(key_type: str, arms: Iterable[str]) -> str:
    return _braces(f"func stir(state int, key {key_type}) int",
                   _braces("match key", arms).splitlines())


def _braces(head: str, contents: Iterable[str]) -> str:
    return "\n".join([f"{head} {{", *(f"  {line}" for line in contents), "}"])


def _mix_code(state: str, value: str | int) -> str:
    """Glen for `_mix`. An optimizer cannot merge two of these, as it could two sums."""
    return f"({state} ^ {value}) * 31 + 7"


def _mix(state: int, value: int) -> int:
    return ((state ^ value) * 31 + 7 + 2**31) % 2**32 - 2**31


def _mix_all(values: Iterable[int]) -> int:
    return reduce(_mix, values, 0)
