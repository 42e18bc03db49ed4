"""The private Valkey. It saves nothing: PostgreSQL is the truth about jobs, and lost messages are resent."""

import socket
from pathlib import Path

from workbench.runtime.account import Account
from workbench.runtime.daemon import Daemon


class Valkey(Daemon):
    name = "Valkey"
    setting = "BROKER_URL"

    def answers(self) -> bool:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(5)
            try:
                connection.connect(str(self.home.broker_socket))
                connection.sendall(b"PING\r\n")
                return connection.recv(16).startswith(b"+PONG")
            except OSError:
                return False

    def prepare(self, account: Account) -> list[str | Path]:
        return [
            self.home.programs / "bin/valkey-server",
            *("--port", "0", "--unixsocket", self.home.broker_socket, "--unixsocketperm", "700"),
            *("--dir", self.home.sockets, "--save", ""),
        ]
