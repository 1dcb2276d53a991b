"""Store a student's tables and settings in a directory beside the notebook."""

import json
from contextlib import suppress
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import Any

from plumbfit.data.selection import EXAMPLE, TableSelection
from plumbfit.data.tables import read_bytes

DIRECTORY = "my-tables"
_STATE_FILE, _STATE_KEY = "plumbfit-choice.json", "plumbfit choice"


class TableStore:
    """The directory `my-tables` in `root`. It never overwrites a file that it did not write."""

    def __init__(self, root: Path) -> None:
        self.root, self._state_path = root, root / DIRECTORY / _STATE_FILE

    def save_copy(self, content: bytes, filename: str) -> str:
        """Return the copy's path from `root`. A name that other content has gets a number."""
        name = Path(PureWindowsPath(filename).name.strip(". ") or "table.csv")
        (self.root / DIRECTORY).mkdir(exist_ok=True)
        for number in count(1 + (name.name == _STATE_FILE)):
            path = self.root / DIRECTORY / f"{name.stem}{f'-{number}' * (number > 1)}{name.suffix}"
            with suppress(FileExistsError), path.open("xb") as file:
                file.write(content)
            if path.is_file() and path.read_bytes() == content:
                break
        return f"{DIRECTORY}/{path.name}"

    def save_selection(self, selection: TableSelection) -> None:
        if self._state_path.exists() and self._load_state() is None:
            raise FileExistsError(f"{DIRECTORY}/{_STATE_FILE} is some other file")
        if selection.path or selection.source == EXAMPLE:
            state = {name: getattr(selection, name) for name in ("source", "path", "settings")}
            self._state_path.parent.mkdir(exist_ok=True)
            self._state_path.write_text(json.dumps({_STATE_KEY: state}, indent=1), "utf-8")

    def read_file(self, path: str) -> bytes:
        return read_bytes(self.root / Path(path).expanduser())

    def restore_selection(self, selection: TableSelection) -> str:
        """Open the saved table with its settings. Return an error message, or "" on success."""
        try:
            match self._load_state():
                case {"path": "", "settings": settings}:
                    selection.open_example(**settings)
                case {"source": source, "path": path, "settings": settings}:
                    selection.open_file(self.read_file(path), source, path, **settings)
        except (ValueError, OSError, TypeError) as error:
            return f"Your last table could not be read again. {error}"
        return ""

    def _load_state(self) -> Any:
        with suppress(OSError, ValueError, KeyError, TypeError):
            return json.loads(self._state_path.read_text("utf-8"))[_STATE_KEY]
        return None
