"""The Python side of figure_link.js."""

import json
from contextlib import suppress
from typing import override

from plumbfit.live.gestures import Gesture
from plumbfit.live.session import ViewSession
from plumbfit.live.state_encoding import encode_state, restore_state


class LinkedViewSession(ViewSession):
    """A session that accepts "restore" gestures, and publishes the figure's state as "link"."""

    @override
    def receive_gesture(self, gesture: Gesture) -> None:
        error_message = ""
        if gesture["do"] == "restore":
            try:
                restore_state(self.figure, gesture["fragment"])
            except Exception as error:
                error_message = str(error)
        else:
            super().receive_gesture(gesture)
        if not gesture.get("held") and gesture["do"] not in ("resize", "nothing"):
            # An instructor's figure may hold any object. That must not stop its gestures.
            with suppress(Exception):
                link = {"fragment": encode_state(self.figure), "errorMessage": error_message}
                self.publish({"link": json.dumps(link)})
