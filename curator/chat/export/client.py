#!/usr/bin/env python3
"""usage: chat TOOL ['{"argument": "value"}' | -]    (- reads the JSON from standard input)"""

import socket
import sys

SOCKET = "/run/chat.sock"


def main(arguments: list[str], address: str = SOCKET) -> int:
    if len(arguments) not in (1, 2) or arguments[0] in ("-h", "--help"):
        print(__doc__, file=sys.stderr)
        return 2
    tool, given = [*arguments, "{}"][:2]
    request = f"{tool}\n{sys.stdin.read() if given == '-' else given}"
    with socket.socket(socket.AF_UNIX) as server:
        server.connect(address)
        server.sendall(request.encode(errors="replace"))
        server.shutdown(socket.SHUT_WR)
        answer = server.makefile("rb").read()
    sys.stdout.buffer.write(answer)
    return int(answer.startswith(b'{"error"'))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
