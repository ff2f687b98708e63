"""Keeps a Python program on loopback. tests/setup/python.sh has each of its environments import this at start.

AWS_ENDPOINT_URL alone is not enough: version 1 of the AWS CLI puts AWS's own host in its place for SQS and
five other services (awscli/customizations/overridesslcommonname.py).
"""

import sys
import urllib.request
from typing import Any

LOOPBACK = ("127.0.0.1", "::1", "localhost")


def refuse_other_hosts(event: str, arguments: tuple[Any, ...]) -> None:
    if event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = arguments[0]
    elif event in ("socket.bind", "socket.connect", "socket.sendto", "socket.sendmsg"):
        address = arguments[1]
        if address is None:  # The socket is already connected.
            return
        host = address[0] if isinstance(address, tuple) else address
    else:
        return
    if host not in LOOPBACK:
        raise PermissionError(f"tests stay on loopback, and this is {event} of {host!r}")


sys.addaudithook(refuse_other_hosts)
# A proxy on loopback would carry a request further.
urllib.request.getproxies = dict
# botocore can do without this library, whose native sockets raise no events.
sys.modules["awscrt"] = None  # type: ignore[assignment]
