"""Suppression of the kernel's "busy" status message for each move of a figure.

JupyterLab redraws its indicators at each change between busy and idle, which costs as much as the
figure does, and on a stock server the frame waits behind that message. "Idle" is still sent,
since front ends take it as the end of a request.
"""

from typing import Any

from IPython.core.getipython import get_ipython

quiet_comm_ids: set[str] = set()


def suppress_busy_status(comm_id: str) -> None:
    """Publish no "busy" for messages to `comm_id`.

    ipykernel has no setting for this, so its private `_publish_status` is wrapped. A kernel without
    that method is left unchanged.
    """
    quiet_comm_ids.add(comm_id)
    kernel: Any = getattr(get_ipython(), "kernel", None)
    publish = getattr(kernel, "_publish_status", None)
    if publish is None or "_publish_status" in vars(kernel):
        return

    def publish_status(status: str, *arguments: Any, **options: Any) -> None:
        shell_is_busy = (status, *arguments) == ("busy", "shell") and not options
        content = kernel.get_parent("shell").get("content") if shell_is_busy else None
        if not isinstance(content, dict) or content.get("comm_id") not in quiet_comm_ids:
            publish(status, *arguments, **options)

    kernel._publish_status = publish_status
