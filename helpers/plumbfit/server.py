"""A Jupyter Server extension that sends each kernel message to the browser at once.

Jupyter Server leaves Nagle's algorithm on, which holds a widget's reply back for about 40 ms.
"""

from typing import Any

from jupyter_server.serverapp import ServerApp
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

CONNECTION_SETTING = "kernel_websocket_connection_class"


class NoDelayConnection(ZMQChannelsWebsocketConnection):
    """The standard kernel connection, with TCP_NODELAY on its websocket."""

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: ServerApp) -> None:
    settings = server.web_app.settings
    configured = CONNECTION_SETTING in server.config.ServerApp
    # A kernel gateway or another extension changes the class without configuring it.
    if configured or settings[CONNECTION_SETTING] is not ZMQChannelsWebsocketConnection:
        server.log.info("plumbfit | keeping the chosen kernel connection class")
    else:
        settings[CONNECTION_SETTING] = NoDelayConnection
