"""What the cases of the `packages` suite read. Each function writes `size` items to `path`."""
import csv
import json
import random
from collections.abc import Iterator
from pathlib import Path

WORDS = ("tide", "harbour", "north", "Rope", "a", "of", "the", "lighthouse", "Größe", "海図")
WORD_WEIGHTS = (9, 9, 9, 9, 9, 9, 9, 9, 1, 1)
FILES_IN_A_FOLDER = 100


def _words(source: random.Random, count: int) -> str:
    return " ".join(source.choices(WORDS, WORD_WEIGHTS, k=count))


def _records(size: int) -> Iterator[dict[str, object]]:
    source = random.Random(size)
    for index in range(size):
        yield {"id": index, "name": _words(source, 2), "active": source.random() < 0.5,
               "price": source.randrange(100_000) / 100, "owner": None,
               "tags": source.sample(WORDS, source.randrange(4)),
               "place": {"x": source.randint(-999, 999), "y": source.randint(-999, 999)}}


def _write_json(path: Path, value: object) -> None:
    path.write_bytes(json.dumps(value, ensure_ascii=False).encode())


def json_records(path: Path, size: int) -> None:
    _write_json(path, list(_records(size)))


def json_numbers(path: Path, size: int) -> None:
    """Coordinates, with few enough digits that every printer gives the same."""
    source = random.Random(size)
    _write_json(path, [[source.randint(1, 180) + source.randrange(2**10) / 2**10 for _ in "xy"]
                       for _ in range(size)])


def json_prose(path: Path, size: int) -> None:
    source = random.Random(size)
    _write_json(path, [_words(source, 20) + source.choice(("", "\n", ' "so"')) + _words(source, 9)
                       for _ in range(size)])


def table(path: Path, size: int) -> None:
    source = random.Random(size)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            (f"Tern, {index}", source.randrange(10**6), _words(source, 3), "2024-02-29", "",
             source.randrange(100_000) / 100, source.choice(("plain",) * 9 + ('a "quote"',)))
            for index in range(size))


def prose(path: Path, size: int) -> None:
    path.write_bytes(("Größe " + _words(random.Random(size), size - 1)).encode())


def tree(path: Path, size: int) -> None:
    for index in range(size):
        folder = path / str(index // FILES_IN_A_FOLDER)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / str(index)).touch()
