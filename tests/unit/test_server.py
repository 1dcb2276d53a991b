"""The websocket setting, read from the socket of a real server."""

import json
import os
from contextlib import closing
from urllib.request import ProxyHandler, Request, build_opener

import pytest
import websocket

from jupyter_driver import serve

STANDARD = "jupyter_server.services.kernels.connection.channels.ZMQChannelsWebsocketConnection"

# A socket's options can only be read inside its process, so this extension reports them.
PROBE = """
import socket
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

class Chosen(ZMQChannelsWebsocketConnection):
    pass

def _load_jupyter_server_extension(server):
    def report_nodelay(connection, message):
        handler = connection.websocket_handler
        option = handler.ws_connection.stream.socket.getsockopt(
            socket.IPPROTO_TCP, socket.TCP_NODELAY
        )
        handler.write_message({"probe": [type(connection).__name__, bool(option)]})

    ZMQChannelsWebsocketConnection.handle_incoming_message = report_nodelay
"""


def get_connection_and_nodelay(server):
    request = Request(f"{server.url}/api/kernels?token={server.token}", data=b"{}")
    with build_opener(ProxyHandler({})).open(request) as response:
        kernel = json.load(response)["id"]
    url = f"{server.url.replace('http', 'ws')}/api/kernels/{kernel}/channels?token={server.token}"
    with closing(websocket.create_connection(url, timeout=60, http_no_proxy=["*"])) as channel:
        channel.send("report")
        return next(reply["probe"] for reply in map(json.loads, channel) if "probe" in reply)


@pytest.mark.parametrize(
    ("stock", "connection_class", "expected"),
    [
        (False, None, ["NoDelayConnection", True]),
        (True, None, ["ZMQChannelsWebsocketConnection", False]),
        (False, "probe.Chosen", ["Chosen", False]),
        (False, STANDARD, ["ZMQChannelsWebsocketConnection", False]),
    ],
    ids=["plain jupyter lab", "turned off", "own class configured", "standard class configured"],
)
def test_kernel_websocket(stock, connection_class, expected, tmp_path, monkeypatch):
    (tmp_path / "probe.py").write_text(PROBE)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    options = ["--ServerApp.jpserver_extensions=probe=True"]
    if connection_class:
        options.append(f"--ServerApp.kernel_websocket_connection_class={connection_class}")
    with serve(tmp_path, stock=stock, options=options) as server:
        assert get_connection_and_nodelay(server) == expected
