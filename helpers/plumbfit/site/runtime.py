"""The browser's Python runtime: Pyodide, the wheels, and their lock file.

JupyterLite loads complete wheels. A page loads only the modules that plumbfit imports, from the
startup archives, and browser/deferred.py installs the others on demand.
"""

import io
import json
import lzma
import re
import shutil
import sys
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL
from pyodide_lock import PackageSpec, PyodideLockSpec
from pyodide_lock.utils import add_wheels_to_spec

from plumbfit.site import downloads
from plumbfit.site.publishing import hash_contents, hash_file

DIRECTORY = "static/pyodide"
PACKAGE_DIRECTORY = Path(__file__).parents[1]
KERNEL_PACKAGES = ["micropip", "ipython", "jedi", "pygments"]
# plumbfit imports these on first use.
LAZY_IMPORTS = ["chardet", "contourpy", "python-calamine", "python-dateutil"]
# numpy, Pyodide and the standard library import these on first use, which a lesson's start reaches.
_INDIRECT_IMPORTS = {"numpy.ma", "numpy.typing", "tarfile", "gzip", "_ast_unparse"}
_INDIRECT_IMPORTS |= {"encodings.ascii", "encodings.utf_8_sig"}
# Tests, type stubs and C headers are half of the numpy and sympy wheels.
_EXCLUDED_FILES = re.compile(r"(numpy|sympy)/(.*/)?(tests/|include/|.*\.(pyi|a)$)")
_BUILD_ONLY_FILES = re.compile(r"notebooks/|site/(?!browser/|__init__)|.*__pycache__")
_MODULE_FILE = re.compile(r"([\w/]+?)(/__init__)?\.(py|cpython.*\.so)")
# Column numbers are a sixth of the bytecode. Without them, a traceback still has line numbers.
_RUN_IN_PYODIDE = """
const [pyodide, directory] = process.argv.slice(1);
const env = { PYTHONNODEBUGRANGES: "1" };
require(pyodide).loadPyodide({ indexURL: pyodide, env }).then((python) => {
  python.mountNodeFS("/runtime", directory);
  python.runPython(input);
});
"""


@dataclass(frozen=True)
class Runtime:
    """An assembled runtime. Every URL is relative to lite/, and includes a content hash.

    Attributes
    ----------
    directory
        The URL of Pyodide, and of everything else that does not depend on plumbfit's version.
    lock_url
        The base of each `file_name` in `packages`.
    archive_urls
        The startup archives of numpy and plumbfit.
    initial_byte_count
        The size of the downloads that a page's first figure waits for.
    packages
        The packages that the site hosts, by name.
    """

    directory: str
    lock_url: str
    archive_urls: list[str]
    initial_byte_count: int
    packages: dict[str, PackageSpec]

    def find_wheel_urls(self, names: Iterable[str]) -> set[str]:
        """Return the wheels that a page loads for the packages `names`, with their dependencies."""
        urls = set()
        for name in (self.packages.keys() & names) - {"numpy", "plumbfit"}:
            urls.add(f"{DIRECTORY}/{self.packages[name].file_name}")
            urls |= self.find_wheel_urls(self.packages[name].depends)
        return urls


def assemble_runtime(pyodide: Path, lite_directory: Path) -> Runtime:
    """Write the runtime under `lite_directory`, from the npm package at `pyodide`.

    Packages of Pyodide's distribution that the site does not host are locked to Pyodide's CDN.
    """
    lock = PyodideLockSpec.from_json(pyodide / "pyodide-lock.json")
    for package in lock.packages.values():
        package.file_name = f"{PYODIDE_CDN_URL}/{package.file_name}"
    plumbfit_files = _collect_plumbfit_files()
    cache = _prepare_dependencies(pyodide, lock, _find_startup_modules(plumbfit_files))
    digest = hash_contents({path.name: path.read_bytes() for path in cache.iterdir()})
    root = lite_directory / DIRECTORY
    shutil.copytree(cache, dependencies := root / digest)
    (package_directory := root / hash_contents(plumbfit_files)).mkdir()
    wheel = package_directory / f"plumbfit-{metadata.version('plumbfit')}-py3-none-any.whl"
    wheel.write_bytes(_create_zip(plumbfit_files))
    _write_solid_archive(package_directory / "plumbfit.zip.xz", plumbfit_files)

    # pyodide-lock compares wheel tags with `info.platform`, but PyPI's have the tags of PEP 783.
    target = lock.clone()
    target.info.platform, target.packages = f"pyemscripten_{lock.info.abi_version}", {}
    wheels = sorted(root.glob("*/*.whl"))
    hosted = add_wheels_to_spec(target, wheels, root, ignore_missing_dependencies=True).packages
    for package in hosted.values():
        package.depends = sorted(name for name in package.depends if name in hosted)
        package.file_name = package.file_name.replace("\\", "/")  # a relative path, on Windows
    lock.packages |= hosted
    lock.to_json(lock_path := root / "pyodide-lock.json")
    lock_path = lock_path.rename(root / f"pyodide-lock-{hash_file(lock_path)[:12]}.json")
    archives = [dependencies / "numpy-startup.zip.xz", package_directory / "plumbfit.zip.xz"]
    core_files = [dependencies / "pyodide.asm.wasm", dependencies / "stdlib-startup.zip"]
    return Runtime(
        f"{DIRECTORY}/{digest}",
        f"{DIRECTORY}/{lock_path.name}",
        [path.relative_to(lite_directory).as_posix() for path in archives],
        sum(path.stat().st_size for path in archives + core_files),
        hosted,
    )


def _prepare_dependencies(pyodide: Path, lock: PyodideLockSpec, modules: list[str]) -> Path:
    """Return a cache directory with Pyodide's core files and every package except plumbfit."""
    pins = downloads.PINS_DIRECTORY / "requirements.txt"
    script = (PACKAGE_DIRECTORY / "site" / "browser" / "precompile.py").read_text("utf-8")
    script = f"import sys; sys.argv[1:] = {modules}\n{script}"

    def download_dependencies(directory: Path) -> None:
        arguments = ["--no-deps", "--require-hashes", "--requirement", str(pins)]
        downloads.download_wheels(arguments, lock.info, directory)
        for wheel in list(directory.glob("*.whl")):
            wheel.write_bytes(_create_zip(_read_zip(wheel)))
        for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"):
            # Some servers have no MIME type for .mjs, and a browser then refuses the module.
            (pyodide / name).copy(directory / name.replace(".mjs", ".js"))
        loader = directory / "pyodide.js"
        loader.write_bytes(loader.read_bytes().replace(b"pyodide.asm.mjs", b"pyodide.asm.js"))
        message = "Pyodide failed in Node.js."
        output = downloads.run_node_script(_RUN_IN_PYODIDE, [pyodide, directory], message, script)
        _write_startup_archives(directory, set(json.loads(output.splitlines()[-1])))

    key = [str(pyodide), script, pins.read_text("utf-8"), Path(__file__).read_text("utf-8")]
    return downloads.get_cached_directory(key, download_dependencies)


def _write_startup_archives(directory: Path, imported_names: set[str]) -> None:
    """Split numpy and the standard library into `imported_names` and the deferred modules."""
    standard_library = _read_zip(directory / "python_stdlib.zip")
    numpy = _read_zip(next(directory.glob("numpy-*.whl")))
    deferred, module_names = {}, []
    for files in (standard_library, numpy):
        for name in list(files):
            match = _MODULE_FILE.fullmatch(name)
            if match and name not in imported_names:
                module_names.append(match[1].replace("/", "."))
                deferred[name] = files.pop(name)
            elif match and name.endswith(".py"):  # a .pyc in its place needs no source
                deferred[name] = files.pop(name)
            elif name.endswith("/RECORD"):  # only an uninstaller reads it
                del files[name]
            elif "__pycache__" in name:
                files[re.sub(r"__pycache__/(\w+).*", r"\1.pyc", name)] = files.pop(name)
    numpy["deferred-modules.txt"] = "\n".join(module_names).encode()
    (directory / "stdlib-startup.zip").write_bytes(_create_zip(standard_library))
    _write_solid_archive(directory / "numpy-startup.zip.xz", numpy)
    _write_solid_archive(directory / "deferred.zip.xz", deferred)


def _collect_plumbfit_files() -> dict[str, bytes]:
    """Return the wheel's files. It requires only numpy, which keeps a page's startup short."""
    version = metadata.version("plumbfit")
    paths = sorted(path for path in PACKAGE_DIRECTORY.rglob("*") if path.is_file())
    files = {
        f"plumbfit/{name}": path.read_bytes()
        for path in paths
        if not _BUILD_ONLY_FILES.match(name := path.relative_to(PACKAGE_DIRECTORY).as_posix())
    }
    fields = f"Metadata-Version: 2.1\nName: plumbfit\nVersion: {version}\nRequires-Dist: numpy\n"
    return files | {f"plumbfit-{version}.dist-info/METADATA": fields.encode()}


def _find_startup_modules(files: dict[str, bytes]) -> list[str]:
    """Return `_INDIRECT_IMPORTS`, and the standard modules that `files` import at top level."""
    source = b"\n".join(data for name, data in files.items() if name.endswith(".py")).decode()
    names = set(re.findall(r"^(?:from|import) ([\w.]+)", source, re.MULTILINE))
    standard_names = {name for name in names if name.split(".")[0] in sys.stdlib_module_names}
    return sorted(standard_names | _INDIRECT_IMPORTS)


def _read_zip(path: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        names = (name for name in archive.namelist() if not _EXCLUDED_FILES.match(name))
        return {name: archive.read(name) for name in names}


def _create_zip(files: dict[str, bytes], compression: int = zipfile.ZIP_DEFLATED) -> bytes:
    """Return a reproducible archive: every member has the same timestamp."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, contents in files.items():
            archive.writestr(zipfile.ZipInfo(name), contents, compression)
    return buffer.getvalue()


def _write_solid_archive(path: Path, files: dict[str, bytes]) -> None:
    """Compress `files` as one stream, which is a third smaller than compressing each."""
    path.write_bytes(lzma.compress(_create_zip(files, zipfile.ZIP_STORED)))
