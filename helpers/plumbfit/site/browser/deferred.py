"""Installation on demand of the parts of numpy and the standard library that a page defers."""

import importlib
import io
import lzma
import sys
import sysconfig
import zipfile
from collections.abc import Callable
from importlib.machinery import SourcelessFileLoader
from pathlib import Path
from typing import Any

from plumbfit.practice.guards import restart_limits


class DeferredModuleFinder:
    """An import hook that installs all deferred modules before the first import of one.

    Parameters
    ----------
    download
        Returns the deferred archive of runtime.py as a JavaScript buffer, or None on failure.
    """

    def __init__(self, download: Callable[[], Any]) -> None:
        self._download = download
        self._site_packages = Path(sysconfig.get_path("purelib"))
        self._names = set((self._site_packages / "deferred-modules.txt").read_text().split())
        sys.meta_path.insert(0, self)
        # numpy starts as bytecode. inspect.getsource asks the loader if there is no source file.
        SourcelessFileLoader.get_source = self._get_source  # type: ignore

    def find_spec(self, name: str, *_: Any) -> None:
        """Install the archive if it has the module `name`, for the other finders to find."""
        if name in self._names:
            self._install_archive(name)

    def _get_source(self, name: str) -> str:
        self._install_archive(name)
        return Path(sys.modules[name].__file__ or "").with_suffix(".py").read_text("utf-8")

    def _install_archive(self, name: str) -> None:
        if not self._names:
            return
        if not (buffer := self._download()):
            raise ImportError(f"{name} could not be downloaded. Check the connection.", name=name)
        archive = zipfile.ZipFile(io.BytesIO(lzma.decompress(buffer.to_bytes())))
        numpy_names = [name for name in archive.namelist() if name.startswith("numpy/")]
        archive.extractall(self._site_packages, numpy_names)
        path = next(entry for entry in sys.path if entry.endswith(".zip"))
        with zipfile.ZipFile(path, "a") as standard_library:
            for member in set(archive.namelist()) - {*numpy_names, *standard_library.namelist()}:
                standard_library.writestr(member, archive.read(member))
        importlib.invalidate_caches()
        self._names.clear()
        restart_limits()  # a slow download inside a checked function is not an endless loop
