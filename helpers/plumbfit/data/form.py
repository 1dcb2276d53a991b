"""The logic of the form for a student's table, which a widget and a static page share."""

import os
from pathlib import Path
from typing import Any

from plumbfit.data.preview import describe_selection
from plumbfit.data.selection import TableSelection
from plumbfit.data.storage import TableStore


class TableForm:
    """The receiver of chooser.js's messages. It restores and saves the selection under `root`."""

    def __init__(self, root: Path) -> None:
        self.selection, self._store = TableSelection(), TableStore(root)
        self._restore_error = self._store.restore_selection(self.selection)
        self._upload = bytearray()
        # Voilà's visitors share one directory, so one's table would be shown to the next.
        self._is_persistent = not any(name.startswith("VOILA_") for name in os.environ)

    def describe_state(self) -> dict[str, Any]:
        """Return the state for a new view. Only the first one reports a failed restore."""
        problem, self._restore_error = self._restore_error or str(self.selection.error or ""), ""
        return describe_selection(self.selection, problem)

    def handle_message(self, message: dict[str, Any], part: bytes) -> dict[str, Any] | None:
        """Apply `message` and return the view's state, or append `part` to the pending upload."""
        if message["do"] == "part":
            self._upload[message["at"] :] = part
            return None
        content, self._upload = bytes(self._upload), bytearray()
        table, problem = self.selection.table, ""
        try:
            self._apply_action(message, content)
        except (ValueError, OSError) as error:
            problem = str(error)
        except (Exception, KeyboardInterrupt) as error:
            problem = f"Reading stopped with {type(error).__name__}: {error}."
        is_new = message["do"] in ("upload", "paste") and self.selection.table is not table
        note = self._save_state(content if is_new else None, message.get("name", "pasted.txt"))
        state = describe_selection(self.selection, problem)
        return state | {"note": note, "answers": message["id"]}

    def _apply_action(self, message: dict[str, Any], content: bytes) -> None:
        match message:
            case {"do": "name", "name": name}:
                path = name.strip().strip('"')  # Windows' "Copy as path" adds quotation marks
                self.selection.open_file(self._store.read_file(path), path, path)
            case {"do": "upload", "name": name}:
                self.selection.open_file(content, name)
            case {"do": "paste"}:
                self.selection.open_file(content, "the pasted cells")
            case {"do": "change", "settings": settings}:
                self.selection.update_settings(**settings.get("answer", settings))
            case {"do": "example"}:
                self.selection.open_example()

    def _save_state(self, content: bytes | None, filename: str) -> str:
        """Save the selection, and any `content` as a file. Return a message if that fails."""
        try:
            if self._is_persistent and content is not None:
                self.selection.path = self._store.save_copy(content, filename)
            if self._is_persistent and self.selection.result:
                self._store.save_selection(self.selection)
        except OSError as error:
            return f"This will be forgotten at a restart, since it cannot be saved: {error}."
        return ""
