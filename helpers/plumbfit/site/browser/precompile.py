"""A build-time script for Pyodide that stores bytecode for the modules that every page imports.

Compiling them would otherwise take a third of a page's startup time. Other modules stay as source,
which is smaller. The arguments are the modules to import. The last line of output is a JSON list of
the imported files, relative to their archives.
"""

import contextlib
import importlib.util
import json
import py_compile
import sys
import zipfile
from pathlib import Path


def _compile_bytecode(source: bytes, name: str) -> bytes:
    Path("/tmp/module.py").write_bytes(source)
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile("/tmp/module.py", "/tmp/module.pyc", name, True, invalidation_mode=unchecked)
    return Path("/tmp/module.pyc").read_bytes()


def _precompile_archive(archive: Path, prefix: str, imported_files: set[str | None]) -> list[str]:
    with zipfile.ZipFile(archive) as old:
        files = {name: old.read(name) for name in old.namelist()}
    imported_names = [name for name in files if f"{prefix}/{name}" in imported_files]
    for name in [name for name in imported_names if name.endswith(".py")]:
        bytecode = _compile_bytecode(files[name], f"{prefix}/{name}")
        if archive.suffix == ".whl":
            files[importlib.util.cache_from_source(name)] = bytecode
        else:  # zipimport ignores __pycache__, so the bytecode replaces the source
            files[f"{name}c"] = bytecode
            del files[name]
    with zipfile.ZipFile(archive, "w") as new:
        for name, contents in files.items():
            new.writestr(zipfile.ZipInfo(name), contents, zipfile.ZIP_DEFLATED, 9)
    return imported_names


if __name__ == "__main__":
    wheel, site_packages = next(Path("/runtime").glob("numpy-*.whl")), sys.path[-1]
    zipfile.ZipFile(wheel).extractall(site_packages)
    importlib.invalidate_caches()
    importlib.import_module("numpy.random")
    for name in sys.argv[1:]:
        with contextlib.suppress(ImportError):  # Pyodide lacks some of the standard library
            importlib.import_module(name)
    # A frozen module, such as os, has no origin in an archive.
    specs = [getattr(module, "__spec__", None) for module in list(sys.modules.values())]
    imported_files = {spec.origin for spec in specs if spec}
    standard_library = next(entry for entry in sys.path if entry.endswith(".zip"))
    archives = {Path("/runtime/python_stdlib.zip"): standard_library, wheel: site_packages}
    names = [n for item in archives.items() for n in _precompile_archive(*item, imported_files)]
    print(json.dumps(names))
