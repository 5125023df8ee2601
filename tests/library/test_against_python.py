"""The library's parsers and printers, on random and on damaged input, beside Python's."""
import base64
import binascii
import csv
import io
import json
import math
import re
import struct
import sys
import unicodedata
from codecs import BOM_UTF8
from collections.abc import Sequence
from datetime import date, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

from library.oracle import OracleTest, Refusal

COUNT = 3000
CHARACTERS = 'aaaabcxyz 019"\\/\b\f\n\r\t\0\x1f\x7féß€\u2028\ufffd😀'
EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
RFC_3339 = re.compile(
    rb"(\d{4}-\d\d-\d\d)[Tt ](\d\d:\d\d):(\d\d)(?:\.(\d+))?([Zz]|[+-]\d\d:[0-5]\d)")
CSV_FIELD = rb'(?:"(?:[^"]|"")*"|[^",\r\n]*)'
RFC_4180 = re.compile(rb"%s(?:[,\r\n]%s)*" % (CSV_FIELD, CSV_FIELD))


def finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


def strict_json(data: bytes) -> bytes | None:
    """A text that is the same for equal documents, or None. It keeps repeated names."""
    try:
        value = json.loads(
            data.decode("utf-8-sig"), parse_constant=finite, parse_float=finite,
            parse_int=lambda text: int(text) if -2**63 <= int(text) < 2**64 else finite(text),
            object_pairs_hook=lambda members: {"members": members})
        return json.dumps(value, ensure_ascii=False).encode()
    except ValueError:
        return None


def rewritten_csv(data: bytes, separator: str = ",") -> bytes:
    rows = csv.reader(io.StringIO(data.decode("latin-1"), newline=""), delimiter=separator)
    output = io.StringIO()
    csv.writer(output).writerows(filter(None, rows))
    return output.getvalue().encode("latin-1")


def describe_time(time: datetime, nanoseconds: int = 0) -> str:
    offset = (time.utcoffset() or timedelta()) // timedelta(seconds=1)
    clock = (time if offset % 60 == 0 else time.astimezone(timezone.utc)).isoformat()
    fraction = f".{nanoseconds:09}".rstrip("0").rstrip(".")
    shown = clock[:19] + fraction + clock[19:].replace("+00:00", "Z")
    return f"{(time - EPOCH) // timedelta(seconds=1)} {nanoseconds} {offset} {shown}"


def strict_time(data: bytes) -> str | None:
    if not (match := RFC_3339.fullmatch(data)):
        return None
    day, minute, second, fraction, zone = (part.decode() for part in match.groups(b""))
    try:
        time = datetime.fromisoformat(f"{day}T{minute}:{second.replace('60', '59')}{zone.upper()}")
    except ValueError:
        return None
    return describe_time(time, int(fraction[:9].ljust(9, "0")))


def strict_base64(data: bytes) -> bytes | None:
    digits = data.replace(b"\n", b"").replace(b"\r", b"")
    padded = digits if b"=" in digits else digits + b"=" * (-len(digits) % 4)
    try:
        decoded = base64.b64decode(padded, validate=True)
    except binascii.Error:
        return None
    return decoded if base64.b64encode(decoded) == padded else None


class AgainstPythonTest(OracleTest):
    def text(self, characters: Sequence[str] = CHARACTERS) -> str:
        return "".join(self.random.choices(characters, k=self.random.choice((0, 1, 3, 8, 20, 40))))

    # JSON

    def number(self) -> float:
        number: float = struct.unpack("d", self.random.randbytes(8))[0]
        kinds: tuple[float, ...] = (
            number if math.isfinite(number) else 0.0,
            round(self.random.uniform(-1, 1) * 10**self.random.randint(0, 12),
                  self.random.randint(1, 12)),
            self.random.randint(-1, 1) * self.random.getrandbits(self.random.randint(1, 70)),
            self.random.choice((-2**63, 2**63, 2**64, 10**18)) + self.random.randint(-1, 1))
        return self.random.choice(kinds)

    def value(self, depth: int = 0, floats: bool = True) -> object:
        kind = self.random.randrange(5 if depth < 4 else 3)
        if kind == 0:
            return self.random.choice((None, True, False))
        if kind == 1:
            return self.number() if floats else self.random.randint(-999, 999)
        if kind == 2:
            return self.text()
        parts = [self.value(depth + 1, floats) for _ in range(self.random.randrange(5))]
        return parts if kind == 3 else {self.text(): part for part in parts}

    def document(self) -> bytes:
        return json.dumps(self.value(), ensure_ascii=self.random.random() < 0.5,
                          indent=self.random.choice((None, 1, "\t", "\r"))).encode()

    def assert_reads_json(self, documents: list[bytes]) -> None:
        for document, answer in zip(documents, self.ask("json", documents)):
            if isinstance(answer, Refusal):
                self.assertIsNone(strict_json(document), (document, answer))
                self.assertRegex(answer.message, r"^line \d+, column \d+: ")
            else:
                self.assertIsNotNone(strict_json(document), document)
                self.assertEqual(strict_json(answer), strict_json(document), document)

    def test_json(self) -> None:
        numbers = [repr(self.number()).encode() for _ in range(COUNT)]
        self.assert_reads_json([self.document() for _ in range(COUNT)] + numbers)

    def test_damaged_json(self) -> None:
        pieces = b'{}[]",:\\u dD8c0019.eE+-tfn\n\xc3\xed\xa0'
        self.assert_reads_json([self.damage(self.document(), pieces) for _ in range(5 * COUNT)])

    def test_json_is_written_as_python_writes_it(self) -> None:
        values = [self.value(floats=False) for _ in range(COUNT)]
        self.assert_answers("pretty", {
            json.dumps(value): json.dumps(value, ensure_ascii=False, indent=2) for value in values})

    def test_any_bytes_make_a_valid_json_string(self) -> None:
        texts = [self.damage(self.text(), b"\x80\xc3\xed\xa0\xf4\x90") for _ in range(COUNT)]
        decoded = [text.decode(errors="surrogateescape") for text in texts]
        self.assert_answers("quote", {
            text: json.dumps(re.sub("[\udc80-\udcff]", "\ufffd", kept), ensure_ascii=False)
            for text, kept in zip(texts, decoded)})
        self.assert_answers("is_utf8", {
            text: json.dumps(not re.search("[\udc80-\udcff]", kept))
            for text, kept in zip(texts, decoded)})

    # CSV

    def table(self, separator: str, most_rows: int = 5) -> bytes:
        output = io.StringIO()
        ending = self.random.choice(("\n", "\r\n", "\r"))
        for _ in range(self.random.randrange(most_rows)):
            fields = [self.text(self.random.choice(("abc 1é", 'ab,;\t"\r\n')))
                      for _ in range(self.random.randint(1, 4))]
            row = io.StringIO()
            quoting = self.random.choice((csv.QUOTE_MINIMAL, csv.QUOTE_ALL))
            csv.writer(row, delimiter=separator, quoting=quoting).writerow(fields)
            output.write(row.getvalue().removesuffix("\r\n") + ending)
        return output.getvalue().encode()

    def test_csv(self) -> None:
        for separator in ",;\t":
            tables = [self.table(separator) for _ in range(COUNT // 3)]
            self.assert_answers("csv", {t: rewritten_csv(t, separator) for t in tables}, separator)

    def test_csv_from_long_files(self) -> None:
        tables = [self.table(",", most_rows=5000) for _ in range(10)]
        self.assert_answers("csv_file", {BOM_UTF8 + t: rewritten_csv(t) for t in tables}, ",")

    def test_damaged_csv(self) -> None:
        tables = [self.damage(self.table(","), b'",\r\n a') for _ in range(2 * COUNT)]
        expected = {t: rewritten_csv(t) if RFC_4180.fullmatch(t) else None for t in tables}
        self.assert_answers("csv", expected, ",")
        self.assert_answers("csv_file", dict(list(expected.items())[:COUNT // 10]), ",")

    # Dates

    def instant(self, first_year: int = 2, last_year: int = 9998) -> datetime:
        start, end = (datetime(year, 1, 1, tzinfo=timezone.utc) for year in (first_year, last_year))
        return start + timedelta(seconds=self.random.randrange(int((end - start).total_seconds())))

    def timestamp(self) -> bytes:
        minutes = self.random.choice((0, self.random.randint(-1439, 1439)))
        zone = timezone(timedelta(minutes=minutes))
        clock = self.instant().astimezone(zone).isoformat().replace("+00:00", "Z")
        fraction = self.random.choice(("", ".5", f".{self.random.getrandbits(40):012}"))
        return (clock[:19] + fraction + clock[19:]).encode()

    def test_dates(self) -> None:
        days = [self.instant().date() for _ in range(COUNT)]
        days += [date(year, 3, 1) - timedelta(back)
                 for year in range(1600, 2401) for back in (0, 1)]
        self.assert_answers("date", {
            str(day): f"{day} {day.isoweekday()} {day.timetuple().tm_yday} {day.toordinal() - 1}"
            for day in days})

    def test_times_whole_and_damaged(self) -> None:
        times = [self.timestamp() for _ in range(COUNT)]
        times += [self.damage(time, b"0123456789-:.+TZ ") for time in times * 3]
        # Python has no year 0.
        self.assert_answers("time", {t: strict_time(t) for t in times if not t.startswith(b"0000")})

    def test_local_zones(self) -> None:
        for name in ("Europe/London", "America/St_Johns", "Australia/Lord_Howe", "Pacific/Apia"):
            zone, environment = ZoneInfo(name), {"TZ": name}
            times = [self.instant(1850, 2100) for _ in range(COUNT // 10)]
            # Every half hour of a year, so that each change of the clocks is met.
            times += [datetime(2011, 1, 1, tzinfo=timezone.utc) + timedelta(minutes=30 * step)
                      for step in range(366 * 48)]
            local = {t.isoformat(): describe_time(t.astimezone(zone)) for t in times}
            self.assert_answers("local", local, environment=environment)
            meant = {t.isoformat(): t.replace(tzinfo=zone).astimezone(timezone.utc) for t in times}
            wall = {text: describe_time(time.astimezone(zone)) for text, time in meant.items()}
            self.assert_answers("wall", wall, environment=environment)

    def test_durations(self) -> None:
        units = {"d": 86400 * 10**9, "h": 3600 * 10**9, "m": 60 * 10**9, "s": 10**9, "ms": 10**6}
        expected = {}
        for _ in range(COUNT):
            sign = self.random.choice((1, -1))
            terms = [(self.random.randrange(10**6), unit)
                     for unit in self.random.sample(sorted(units), 2)]
            text = "".join(f"{count // 1000}.{count % 1000:03}{unit}" for count, unit in terms)
            total = sum(count * units[unit] // 1000 for count, unit in terms)
            expected["-" * (sign < 0) + text] = str(sign * total)
        self.assert_answers("duration", expected)
        answers = self.ask("duration", [self.damage(text, b"0999.-dhmsun") for text in expected])
        self.assertEqual({type(answer) for answer in answers}, {bytes, Refusal})

    # Bytes and numbers

    def test_base64(self) -> None:
        blobs = [self.random.randbytes(self.random.randrange(40)) for _ in range(COUNT)]
        for_urls = {base64.urlsafe_b64encode(blob).rstrip(b"="): blob for blob in blobs}
        self.assert_answers("to_base64", {
            blob: base64.b64encode(blob) + b" " + text for text, blob in for_urls.items()})
        self.assert_answers("from_base64_url", for_urls)
        texts = [base64.encodebytes(blob * 3)[:-1] for blob in blobs]
        texts += [self.damage(base64.b64encode(blob), b"AQgw+/=-\r\n") for blob in blobs * 3]
        self.assert_answers("from_base64", {text: strict_base64(text) for text in texts})

    def test_damaged_hex(self) -> None:
        texts = [self.damage(self.random.randbytes(4).hex(), b"09afAFG/:@` ") for _ in range(COUNT)]
        self.assert_answers("from_hex", {
            text: binascii.unhexlify(text) if re.fullmatch(rb"(?i)([0-9a-f]{2})*", text) else None
            for text in texts})

    def test_radixes(self) -> None:
        for radix in (2, 7, 16, 36):
            digits = "0123456789abcdefGHIJKLMNOPQRSTUVWXYZ"[:radix]
            longest = int(math.log(2**63, radix)) + 2
            texts = [self.random.choice(("", "-", "+"))
                     + "".join(self.random.choices(digits, k=longest - self.random.randrange(4)))
                     for _ in range(COUNT // 4)]
            self.assert_answers("radix", {
                text: f"{int(text, radix):b}" if -2**63 <= int(text, radix) < 2**63 else None
                for text in texts}, str(radix))

    # Unicode

    def test_the_case_of_every_character(self) -> None:
        """Those that Python does not know are left out, since utf8proc may be newer."""
        known = "".join(character for character in map(chr, range(sys.maxunicode + 1))
                        if unicodedata.category(character) not in ("Cn", "Co", "Cs"))
        texts = [known[start:start + 16] for start in range(0, len(known), 16)]
        texts += [self.text("ΣΣΣαΩa1 .'\u0301\u00adßİǅⓐ") for _ in range(COUNT)]
        self.assert_answers("upper", {text: text.upper() for text in texts})
        self.assert_answers("lower", {text: text.lower() for text in texts})
        self.assert_answers("fold", {text: text.casefold() for text in texts})
        self.assert_answers("categories", {
            text: "".join(map(unicodedata.category, text)) for text in texts})

    def test_widths(self) -> None:
        def width(character: str) -> int:
            if unicodedata.category(character) == "Mn":
                return 0
            return 2 if unicodedata.east_asian_width(character) in "WF" else 1

        shown = [character for character in map(chr, range(0x20000))
                 if unicodedata.category(character) in ("Lu", "Ll", "Lo", "Nd", "So", "Po", "Mn")]
        texts = [self.text(shown) for _ in range(COUNT)]
        self.assert_answers("width", {text: str(sum(map(width, text))) for text in texts})
