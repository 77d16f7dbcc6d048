"""A scripted HiveServer2, for faults that the real one cannot be made to show."""

import socket
import struct
import threading
import time
from contextlib import contextmanager, suppress

BOOL, BYTE, DOUBLE, I16, I32, I64, STRING, STRUCT, MAP, LIST = 2, 3, 4, 6, 8, 10, 11, 12, 13, 15
HANG_UP = object()


def i32(number):
    return I32, struct.pack(">i", number)


def text(data):
    return STRING, struct.pack(">i", len(data)) + data


def items(kind, values):
    return LIST, struct.pack(">bi", kind, len(values)) + b"".join(data for _, data in values)


def field(number, value):
    return struct.pack(">bh", value[0], number) + value[1]


def record(fields):
    return STRUCT, b"".join(field(number, value) for number, value in fields.items()) + b"\0"


def message(method, sequence, body, kind=2):
    return bytes([0x80, 1, 0, kind]) + text(method)[1] + struct.pack(">i", sequence) + body


def result(value):
    return record({0: value})[1]


OK = record({1: i32(0)})
IDENTIFIER = record({1: text(b"g" * 16), 2: text(b"s" * 16)})


def success(fields=None):
    return result(record({1: OK, **(fields or {})}))


def int_column(values, nulls=b""):
    return record({4: record({1: items(I32, [i32(v) for v in values]), 2: text(nulls)})})


def page(*columns):
    """Flagged as the last, as Hive flags every page."""
    return success({2: (BOOL, b"\0"), 3: record({3: items(STRUCT, columns)})})


INT_TYPE = record({1: items(STRUCT, [record({1: record({1: i32(3)})})])})
SOUND = {
    b"OpenSession": success({2: i32(7), 3: record({1: IDENTIFIER})}),
    b"ExecuteStatement": success({2: record({1: IDENTIFIER, 2: i32(0), 3: (BOOL, b"\1")})}),
    b"GetOperationStatus": success({2: i32(2)}),
    b"GetResultSetMetadata": success(
        {2: record({1: items(STRUCT, [record({1: text(b"n"), 2: INT_TYPE})])})}
    ),
    b"FetchResults": page(),
}


class Script:
    """Answers each method from its queue of replies, and soundly when that is empty.

    A reply is a message body, HANG_UP, or a function from method and sequence number to bytes.
    """

    def __init__(self, **queues):
        self.queues = {name.encode(): list(replies) for name, replies in queues.items()}
        self.calls = []

    def answer(self, request):
        (length,) = struct.unpack_from(">i", request, 4)
        method = request[8 : 8 + length]
        (sequence,) = struct.unpack_from(">i", request, 8 + length)
        self.calls.append(method.decode())
        queue = self.queues.get(method)
        reply = queue.pop(0) if queue else SOUND.get(method, success())
        if reply is HANG_UP:
            raise ConnectionError
        return reply(method, sequence) if callable(reply) else message(method, sequence, reply)


def sasl(script, pause=0.0):
    """With `pause`, sends a byte at a time."""

    def serve(connection):
        stream = connection.makefile("rb")

        def frame():
            return stream.read(struct.unpack(">i", stream.read(4))[0])

        def send(data):
            for part in [bytes([byte]) for byte in data] if pause else [data]:
                connection.sendall(part)
                time.sleep(pause)

        for _ in ("mechanism", "credentials"):
            stream.read(1)
            frame()
        send(b"\5\0\0\0\0")
        while True:
            send(text(script.answer(frame()))[1])

    return serve


def http(script, seen):
    """A gateway. Appends each request's line and headers to `seen`."""

    def serve(connection):
        stream = connection.makefile("rb")
        while line := stream.readline().decode().strip():
            headers = dict(
                h.decode().strip().split(": ", 1) for h in iter(stream.readline, b"\r\n")
            )
            seen.append((line, headers))
            body = script.answer(stream.read(int(headers["Content-Length"])))
            head = f"HTTP/1.1 200 OK\r\nSet-Cookie: gate=7\r\nContent-Length: {len(body)}\r\n\r\n"
            connection.sendall(head.encode() + body)

    return serve


@contextmanager
def listening(serve):
    """Yields the URL of a server that hands each connection to `serve`."""

    def accept():
        with suppress(OSError):
            while True:
                connection, _ = listener.accept()
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                with connection, suppress(OSError, struct.error):
                    serve(connection)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, daemon=True).start()
        yield f"jdbc:hive2://127.0.0.1:{listener.getsockname()[1]}/"
        listener.shutdown(socket.SHUT_RDWR)
