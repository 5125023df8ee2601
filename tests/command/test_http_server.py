"""examples/http_server, against many clients and against bad ones, on the loopback address."""
import http.client
import json
import os
import random
import re
import select
import socket
import struct
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from command.fixture import CommandTest
from harness.layout import EXAMPLES
from harness.process import HANG_SECONDS, Command, run, scratch_folder

LOOPBACK = "127.0.0.1"
GREETING = b"Hello from Glen!\n"
GET = b"GET / HTTP/1.1\r\nHost: here\r\n\r\n"
POST = b"POST /echo HTTP/1.1\r\nHost: here\r\nContent-Length: 4\r\n\r\nahoy"
MOST_BODY_BYTES = 1 << 20
CLIENT_COUNT = 200
# Under 25 bytes for each request that is measured, which is less than any one of them allocates.
MOST_GROWTH_KIB = 2048
MOST_KIB_PER_CLIENT = 400

REFUSALS = {
    b"ahoy\r\n\r\n": 400,
    b"GET  / HTTP/1.1\r\n\r\n": 400,
    b"GET index HTTP/1.1\r\n\r\n": 400,
    b"G\xffT / HTTP/1.1\r\n\r\n": 400,
    b"GET /\0 HTTP/1.1\r\n\r\n": 400,
    b"GET / HTTP/1.1\r\nHost\r\n\r\n": 400,
    b"GET / HTTP/1.1\r\nHost : here\r\n\r\n": 400,
    b"GET / HTTP/1.1\r\nHost: a\rb\r\n\r\n": 400,
    b"GET / HTTP/1.1\r\nHost: here\r\n": 400,
    POST[:-1]: 400,
    POST.replace(b"4", b"-4"): 400,
    POST.replace(b"4", b"+4"): 400,
    POST.replace(b"4", b"4\r\nContent-Length: 3"): 400,
    POST.replace(b"4", b"4\r\nTransfer-Encoding: chunked"): 411,
    POST.replace(b"4", b"%d" % (MOST_BODY_BYTES + 1)) + bytes(MOST_BODY_BYTES): 413,
    POST.replace(b"4", b"9" * 30): 413,
    b"GET /" + b"a" * 100_000: 431,
    b"GET / HTTP/1.1\r\n" + b"A: b\r\n" * 10_000: 431,
    b"\r\n" * 10_000: 431,
    b"GET / HTTP/2.0\r\n\r\n": 505,
}


def read_to_end(client: socket.socket) -> bytes:
    with client.makefile("rb") as stream:
        return stream.read()


def statuses(responses: bytes) -> list[int]:
    return [int(code) for code in re.findall(rb"HTTP/1\.1 (\d{3}) ", responses)]


class HttpServerTest(CommandTest):
    program: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = cls.enterClassContext(scratch_folder())
        cls.program = cls.compiler.build(EXAMPLES / "http_server", folder / "server", "--verify")

    def start(self, *options: str, timeout: str = f"{HANG_SECONDS}s") -> None:
        command: Command = (self.program, "--port", "0", "--timeout", timeout, *options)
        self.server = self.enterContext(subprocess.Popen(command, stderr=subprocess.PIPE))
        self.addCleanup(self.server.kill)
        assert self.server.stderr
        self.port = int(re.findall(rb":(\d+)/", self.server.stderr.readline())[0])
        self.files_at_start = self.count_in_proc("fd")

    def connect(self) -> socket.socket:
        return self.enterContext(socket.create_connection((LOOPBACK, self.port), HANG_SECONDS))

    def exchange(self, requests: bytes) -> bytes:
        with self.connect() as client:
            client.sendall(requests)
            client.shutdown(socket.SHUT_WR)
            return read_to_end(client)

    def await_greetings(self, client: socket.socket, count: int) -> None:
        received = b""
        while received.count(GREETING) < count:
            piece = client.recv(1 << 16)
            self.assertTrue(piece, "the server hung up")
            received += piece

    def count_in_proc(self, name: str) -> int:
        return len(os.listdir(f"/proc/{self.server.pid}/{name}"))

    def resident_kib(self) -> int:
        status = Path(f"/proc/{self.server.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s*(\d+)", status)[0])

    def await_idle(self) -> None:
        """Waits until the server has no task and no connection left."""
        deadline = time.monotonic() + HANG_SECONDS
        while (self.count_in_proc("task"), self.count_in_proc("fd")) != (1, self.files_at_start):
            self.assertIsNone(self.server.poll())
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def assert_still_serves(self) -> None:
        self.assertEqual(statuses(self.exchange(GET)), [200])
        self.await_idle()

    def assert_constant_memory(self, load: Callable[[], None]) -> None:
        """Runs `load` ten times, of which the first two may make the server grow."""
        sizes = []
        for _ in range(10):
            load()
            sizes.append(self.resident_kib())
        self.assertLess(sizes[-1] - sizes[1], MOST_GROWTH_KIB, sizes)

    def test_its_own_tests_pass_and_leak_nothing(self) -> None:
        outcome = self.glen("test", EXAMPLES / "http_server", "--check-leaks", "--deny-warnings")
        self.assertIn("3 passed, 0 failed", outcome.expect_status(0).stdout)

    def test_its_pages_on_one_connection(self) -> None:
        self.start()
        client = http.client.HTTPConnection(LOOPBACK, self.port, HANG_SECONDS)
        self.addCleanup(client.close)

        def fetch(method: str, path: str, body: bytes | None = None) -> tuple[int, bytes]:
            client.request(method, path, body)
            response = client.getresponse()
            self.assertFalse(response.will_close)
            return response.status, response.read()

        largest = random.Random(1).randbytes(MOST_BODY_BYTES)
        self.assertEqual(fetch("GET", "/?from=here"), (200, GREETING))
        self.assertEqual(fetch("HEAD", "/"), (200, b""))
        self.assertEqual(fetch("POST", "/echo", largest), (200, largest))
        self.assertEqual(fetch("GET", "/echo")[0], 405)
        self.assertEqual(fetch("GET", "/elsewhere")[0], 404)
        self.assertEqual(json.loads(fetch("GET", "/stats")[1]), {"200": 3, "404": 1, "405": 1})

    def test_it_closes_when_the_client_asks(self) -> None:
        self.start()
        for last in (b"GET / HTTP/1.0\r\n\r\n", b"GET / HTTP/1.1\r\nConnection: Close\r\n\r\n"):
            client = self.connect()
            client.sendall(GET + last + GET)
            self.assertEqual(statuses(read_to_end(client)), [200, 200])

    def test_200_clients_make_100_000_requests_in_constant_memory(self) -> None:
        self.start()
        clients = [self.connect() for _ in range(CLIENT_COUNT)]

        def make_10_000_requests() -> None:
            for _ in range(5):
                for client in clients:
                    client.sendall((POST + GET) * 5)
                for client in clients:
                    self.await_greetings(client, 5)

        self.assert_constant_memory(make_10_000_requests)
        self.assertEqual(self.count_in_proc("task"), 1 + CLIENT_COUNT)
        self.assertIn(b'{"200":100000}', self.exchange(b"GET /stats HTTP/1.1\r\n\r\n"))

    def test_requests_of_many_sizes_take_little_memory_for_each_client(self) -> None:
        """Each task's thread keeps some free cells of every size that it has used."""
        self.start()
        clients = [self.connect() for _ in range(CLIENT_COUNT)]
        for length in range(0, 2000, 20):
            for client in clients:
                client.sendall(POST.replace(b"4", b"%d" % (4 + length)) + bytes(length) + GET)
            for client in clients:
                self.await_greetings(client, 1)
        self.assertLess(self.resident_kib(), CLIENT_COUNT * MOST_KIB_PER_CLIENT)

    def test_clients_come_and_go_in_constant_memory(self) -> None:
        self.start()

        def connect_500_times() -> None:
            for _ in range(500):
                self.assertEqual(statuses(self.exchange(POST)), [200])
            self.await_idle()

        self.assert_constant_memory(connect_500_times)

    def test_a_client_past_the_limit_waits_for_its_turn(self) -> None:
        self.start("--clients", "1")
        first, second = self.connect(), self.connect()
        second.sendall(GET)
        for _ in range(100):
            first.sendall(GET)
            self.await_greetings(first, 1)
        self.assertEqual(select.select([second], [], [], 0)[0], [])
        first.close()
        self.await_greetings(second, 1)

    def test_a_malformed_request_is_refused(self) -> None:
        self.start()
        for request, status in REFUSALS.items():
            self.assertEqual(statuses(self.exchange(request)), [status], request[:80])
        self.assert_still_serves()

    def test_every_damaged_request_is_answered(self) -> None:
        self.start()
        source = random.Random(1)
        for _ in range(500):
            request = bytearray(POST + GET)
            for _ in range(source.randint(1, 4)):
                at = source.randrange(len(request))
                request[at:at + source.randrange(4)] = source.randbytes(source.randrange(4))
            self.assertRegex(self.exchange(request), rb"\AHTTP/1\.1 \d{3} ", request)
        self.assert_still_serves()

    def test_clients_that_hang_up_leave_nothing_behind(self) -> None:
        self.start()
        requests = POST + GET * 20
        for length in range(0, len(requests), 3):
            with self.connect() as client:
                # Every other one resets its connection.
                linger = struct.pack("ii", length % 2, 0)
                client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
                client.sendall(requests[:length])
        self.assert_still_serves()

    def test_stalled_clients_hold_up_no_other(self) -> None:
        self.start()
        for length in range(len(POST)):
            self.connect().sendall(POST[:length])
        self.assertEqual(statuses(self.exchange(GET)), [200])

    def test_stalled_clients_are_dropped(self) -> None:
        self.start(timeout="200ms")
        clients = [self.connect() for _ in POST]
        for length, client in enumerate(clients):
            client.sendall(POST[:length])
        for client in clients:
            self.assertEqual(statuses(read_to_end(client)), [408])
        self.await_idle()

    def test_a_client_that_trickles_is_dropped(self) -> None:
        """Each line comes in good time, but the request does not."""
        self.start(timeout="200ms")
        client = self.connect()
        client.sendall(b"GET / HTTP/1.1\r\n")
        while not select.select([client], [], [], 0.02)[0]:
            client.sendall(b"A: b\r\n")
        self.assertEqual(statuses(client.recv(1 << 16)), [408])

    def test_a_client_that_never_reads_is_dropped(self) -> None:
        self.start(timeout="200ms")
        client = self.connect()
        request = POST.replace(b"4", b"%d" % MOST_BODY_BYTES) + bytes(MOST_BODY_BYTES - 4)
        with self.assertRaises(ConnectionError):
            for _ in range(1000):
                client.sendall(request)
        self.await_idle()

    def test_a_port_that_is_taken_is_an_error(self) -> None:
        self.start()
        self.assert_refused(run([self.program, "--port", str(self.port)]), "already in use")
