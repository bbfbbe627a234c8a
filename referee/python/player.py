"""Plays commands through cqlsh. Each request and each reply is a line of JSON.

cqlsh does all the printing. CQL goes straight to the server rather than through cqlsh's own
parser, so that a refusal is always the server's.
"""

from __future__ import annotations

import contextlib
import io
import json
import sys
import time
from datetime import timezone
from typing import Any, ClassVar, TypedDict

from cassandra.cluster import Cluster, NoHostAvailable
from cassandra.policies import ConstantReconnectionPolicy, FallthroughRetryPolicy, WhiteListRoundRobinPolicy
from cassandra.protocol import ErrorMessage, _ProtocolHandler
from cqlshlib import cql3handling, cqlshmain

ERROR_KINDS = {
    0x0000: "ServerError",
    0x1000: "Unavailable",
    0x1001: "Overloaded",
    0x1003: "TruncateError",
    0x1100: "WriteTimeout",
    0x1200: "ReadTimeout",
    0x1300: "ReadFailure",
    0x1400: "FunctionFailure",
    0x1500: "WriteFailure",
    0x1700: "CasWriteUnknown",
    0x2000: "SyntaxError",
    0x2100: "Unauthorized",
    0x2200: "Invalid",
    0x2300: "ConfigError",
    0x2400: "AlreadyExists",
}
PATIENCE_SECONDS = 120
BUILD_PAUSES_SECONDS = [0.005 * 1.5**step for step in range(17)]
BUILT_QUERIES = (
    'SELECT table_name, index_name FROM system."IndexInfo"',
    "SELECT keyspace_name, view_name FROM system.built_views",
)


class Reply(TypedDict):
    """What a command printed; or, with a `kind`, the message of its error."""

    kind: str | None
    text: str


class Listener(_ProtocolHandler):
    """Keeps the server's latest message, which the driver would reword.

    It decodes in pure Python, like the driver that ships inside Cassandra. The compiled decoder fails
    on a null in a list.
    """

    latest: ClassVar[Any] = None

    @classmethod
    def decode_message(cls, *arguments: Any) -> Any:
        """Decode as the driver does."""
        cls.latest = super().decode_message(*arguments)
        return cls.latest


class Console(cqlshmain.Shell):
    """cqlsh as `cqlsh -f` runs it, with its errors kept rather than printed."""

    def __init__(self, address: str) -> None:
        """Connect to one node."""
        self.cluster = Cluster(
            [address],
            protocol_version=5,
            load_balancing_policy=WhiteListRoundRobinPolicy([address]),
            default_retry_policy=FallthroughRetryPolicy(),
            reconnection_policy=ConstantReconnectionPolicy(0.2, max_attempts=None),
            connect_timeout=PATIENCE_SECONDS,
            control_connection_timeout=PATIENCE_SECONDS,
            schema_event_refresh_window=-1,
        )
        self.complaints: list[str] = []
        self.never_built: set[tuple[str, str]] = set()
        super().__init__(
            address,
            9042,
            use_conn=self.cluster,
            tty=False,
            encoding="utf-8",
            display_timezone=timezone.utc,
            request_timeout=PATIENCE_SECONDS,
        )
        self.session.client_protocol_handler = Listener
        self.session.use_client_timestamp = False

    def play(self, command: str, *, is_cql: bool) -> Reply:
        """Run one command."""
        Listener.latest = None
        self.complaints = []
        self.decoding_errors: list[Any] = []
        self.query_out = self.stdout = io.StringIO()
        with contextlib.redirect_stdout(self.query_out):
            try:
                if is_cql:
                    self.perform_statement(command)
                elif not self.onecmd(command + "\n"):
                    self.printerr("Incomplete statement")
            except Exception as error:  # noqa: BLE001 (cqlsh too prints whatever goes wrong)
                self.printerr(error)
        message = Listener.latest
        if isinstance(message, ErrorMessage):
            if message.code not in ERROR_KINDS:
                self.await_node()
            return {"kind": ERROR_KINDS.get(message.code, "ProtocolError"), "text": message.message}
        if self.complaints:
            self.await_node()
            return {"kind": "Shell", "text": "\n".join(self.complaints)}
        if command.lower().startswith("create") and not self.await_builds():
            return {"kind": "ServerError", "text": "An index or view was never built"}
        # cqlsh says that it could not format a value after a query, but not after a condition.
        if not command.lower().startswith("select"):
            self.query_out.writelines(error.message() + "\n" for error in self.decoding_errors[:1])
        return {"kind": None, "text": self.query_out.getvalue()}

    def await_builds(self) -> bool:
        """Wait until every index and view is built, as a command in Ringlab does."""
        keyspaces = self.user_keyspaces()
        wanted = {(space.name, name) for space in keyspaces for name in [*space.indexes, *space.views]}
        wanted -= self.never_built
        for pause in BUILD_PAUSES_SECONDS:
            for query in BUILT_QUERIES if wanted else ():
                wanted -= {tuple(row.values()) for row in self.session.execute(query)}
            if not wanted:
                return True
            time.sleep(pause)
        self.never_built |= wanted
        return False

    def await_node(self) -> None:
        """Wait for a connection. The driver drops one after a reply that it cannot decode."""
        for _ in range(PATIENCE_SECONDS):
            with contextlib.suppress(NoHostAvailable):
                self.session.execute("SELECT key FROM system.local")
                return
            time.sleep(1)

    def drop_keyspaces(self) -> None:
        """Drop all that scripts have made."""
        self.cluster.refresh_schema_metadata()
        for keyspace in self.user_keyspaces():
            self.session.execute(f'DROP KEYSPACE "{keyspace.name}"')

    def user_keyspaces(self) -> list[Any]:
        """List the keyspaces that scripts have made."""
        keyspaces = self.cluster.metadata.keyspaces.values()
        return [keyspace for keyspace in keyspaces if keyspace.name not in cql3handling.SYSTEM_KEYSPACES]

    def printerr(self, text: object, *_: object, **__: object) -> None:
        """Keep an error."""
        self.complaints.append(str(text))

    def parse_for_select_meta(self, _: str) -> Any:
        """Find the table of the latest result, by which cqlsh looks up user types."""
        columns = Listener.latest.column_metadata
        keyspace = self.cluster.metadata.keyspaces.get(columns[0][0]) if columns else None
        if keyspace is None:
            return None
        return keyspace.tables.get(columns[0][1]) or keyspace.views.get(columns[0][1])

    parse_for_update_meta = parse_for_select_meta


def main() -> None:
    """Answer requests until standard input ends."""
    cqlshmain.insert_driver_hooks()
    cqlshmain.setup_cqlruleset(cql3handling)
    cqlshmain.setup_cqldocs(cql3handling)
    console: Console | None = None
    for line in sys.stdin:
        request = json.loads(line)
        action, text = request["action"], request["text"]
        reply: Reply = {"kind": None, "text": ""}
        if action == "connect" or console is None:
            if console is not None:
                console.cluster.shutdown()
            with contextlib.redirect_stdout(sys.stderr):
                console = Console(text)
        elif action == "drop_keyspaces":
            console.drop_keyspaces()
        elif action == "await_node":
            console.await_node()
        else:
            reply = console.play(text, is_cql=action == "cql")
        sys.stdout.write(json.dumps(reply) + "\n")
        sys.stdout.flush()


if __name__ == "__main__":
    main()
