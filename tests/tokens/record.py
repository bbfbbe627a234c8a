"""Writes vectors.txt: the tokens that the Python cassandra-driver computes for many keys.

Each line holds the Murmur3 and Random tokens, the types in the key, and its values, between tabs.
Run it with the driver of referee/python/requirements.txt installed.
"""

from collections.abc import Iterator
from pathlib import Path

from cassandra.cqltypes import BytesType, Int32Type, LongType, UTF8Type
from cassandra.metadata import MD5Token, Murmur3Token
from cassandra.query import SimpleStatement

Value = int | str | bytes
Key = list[tuple[str, Value]]

PROTOCOL_VERSION = 5
TYPES = {"int": Int32Type, "bigint": LongType, "text": UTF8Type, "blob": BytesType}
TEXTS = ["Leon", "Jürgen", "é", "Ångström", "Москва", "日本語のキー", "😀", "more than sixteen bytes: ß"]


def keys() -> Iterator[Key]:
    """Yield keys that reach every length of the hash's tail, with and without high bytes."""
    for number in [*range(-200, 1000), -(2**31), 2**31 - 1]:
        yield [("int", number)]
    for text in TEXTS:
        yield [("text", text)]
    for length in range(1, 41):
        yield [("blob", bytes(range(length)))]
        yield [("blob", bytes(255 - 3 * place for place in range(length)))]
    for place, text in enumerate([*TEXTS, ""]):
        yield [("text", text), ("int", 127 + place)]
        yield [("bigint", -place), ("blob", b"\xff" * place), ("text", text)]


def line(key: Key) -> str:
    """Describe one key. The driver serializes it, and joins the parts of a composite one."""
    statement = SimpleStatement("")
    statement.routing_key = [TYPES[kind].serialize(value, PROTOCOL_VERSION) for kind, value in key]
    tokens = [str(kind.from_key(statement.routing_key).value) for kind in (Murmur3Token, MD5Token)]
    values = [value.hex() if isinstance(value, bytes) else str(value) for _, value in key]
    return "\t".join([*tokens, ",".join(kind for kind, _ in key), *values]) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("vectors.txt").write_text("".join(map(line, keys())), encoding="utf-8")
