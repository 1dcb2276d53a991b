"""Copying a built site to its output directory, replacing only an earlier build's files."""

import hashlib
import json
import os
import shutil
from pathlib import Path

from plumbfit.site import BuildError

# A JSON list of [name, SHA-256] pairs. After an interrupted build, a name may occur twice.
MANIFEST_NAME = ".plumbfit-site.json"


def hash_file(path: Path) -> str:
    """Return the hexadecimal SHA-256 digest of the file at `path`."""
    return hashlib.sha256(path.read_bytes()).hexdigest()


def hash_contents(files: dict[str, bytes]) -> str:
    """Return a short digest of the names and contents of `files`, for use in a URL."""
    digests = sorted((name, hashlib.sha256(data).digest()) for name, data in files.items())
    return hashlib.sha256(repr(digests).encode()).hexdigest()[:12]


def publish_site(staging: Path, directory: Path) -> None:
    """Copy the files in `staging` to `directory`, and delete an earlier build's obsolete files.

    Raises
    ------
    BuildError
        Before any change, if a file that no build wrote, or an edited one, would be overwritten.
    """
    paths = sorted(path for path in staging.rglob("*") if path.is_file())
    new = {path.relative_to(staging).as_posix(): hash_file(path) for path in paths}
    old = _find_unmodified_files(directory)
    conflicts = [name for name in new.keys() - old if _is_conflict(directory, name, new[name])]
    if conflicts:
        raise BuildError(
            "The build would overwrite files that it did not write, or that were edited: "
            f"{', '.join(str(directory / name) for name in sorted(conflicts)[:5])}. "
            "Nothing was changed. Move those files, or choose another output directory."
        )
    directory.mkdir(parents=True, exist_ok=True)
    for name in old.keys() - new.keys():
        (directory / name).unlink()
    # Both versions are listed during the copy, so that an interrupted build can be repeated.
    (directory / MANIFEST_NAME).write_text(json.dumps([*old.items(), *new.items()]), "utf-8")
    for name in new:
        if old.get(name) != new[name]:  # an unchanged timestamp keeps browsers' caches valid
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(staging / name, directory / name)
    (directory / MANIFEST_NAME).write_text(json.dumps([*new.items()]), "utf-8")


def _find_unmodified_files(directory: Path) -> dict[str, str]:
    """Return the digests, by name, of the files that still match the manifest."""
    manifest = directory / MANIFEST_NAME
    if not manifest.exists():
        return {}
    try:
        return {
            name: digest
            for name, digest in json.loads(manifest.read_bytes())
            if (directory / name).resolve().is_relative_to(directory.resolve())
            and (directory / name).is_file()
            and hash_file(directory / name) == digest
        }
    except ValueError, TypeError:
        raise BuildError(f"{manifest} is corrupt. Build in an empty directory.") from None


def _is_conflict(directory: Path, name: str, expected_digest: str) -> bool:
    path = directory / name
    if os.path.lexists(path):
        return not path.is_file() or hash_file(path) != expected_digest
    return any((directory / parent).is_file() for parent in Path(name).parents)
