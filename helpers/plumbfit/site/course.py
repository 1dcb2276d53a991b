"""The site's inputs: the notebooks in a directory, and the files that they refer to."""

import mimetypes
import os
import posixpath
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import nbformat

from plumbfit.site import BuildError
from plumbfit.site.publishing import MANIFEST_NAME

# The first alternative consumes code and formulas, so that no URL is matched inside them.
_LINK = re.compile(
    r"""(?P<code>(`+).+?\2|\$\$.+?\$\$)|(?:(?<=\]\()|(?<=href=")|(?<=src="))(?P<url>[^\s()"]+)""",
    re.DOTALL,
)
_UNPUBLISHED_URL = "#unpublished"


class Course:
    """The files to publish.

    A file's name is its path relative to `directory` without ".." components, so ../docs/a.md has
    the name docs/a.md.

    Parameters
    ----------
    directory
        Searched recursively for notebooks.
    title, about
        Plain text for the index page.

    Attributes
    ----------
    paths
        The path of every file to publish, by name.
    notebooks
        The notebooks inside `directory`, by name.
    data_files
        The names of the files that a notebook's code uses, by the notebook's name.
    broken_links
        The file name and the URL of each link whose target does not exist.
    """

    def __init__(self, directory: Path, title: str, about: str) -> None:
        self.directory, self.title, self.about = Path(os.path.abspath(directory)), title, about
        files = _list_files(self.directory)
        self.paths = {self._get_name(path): path for path in files if path.suffix == ".ipynb"}
        if not self.paths:
            raise BuildError(f"There are no notebooks in {directory}.")
        self.notebooks = {name: read_notebook(path) for name, path in self.paths.items()}
        self.broken_links: list[tuple[str, str]] = []
        self.data_files = {name: self._add_data_files(name, files) for name in self.notebooks}
        for name, notebook in self.notebooks.items():
            for cell in notebook.cells:
                if cell.cell_type == "markdown":
                    self._add_linked_files(name, cell.source)

    @property
    def referenced_files(self) -> list[str]:
        """The names in `paths` that are not in `notebooks`."""
        return [name for name in self.paths if name not in self.notebooks]

    def rewrite_links(self, name: str, markdown: str, map_name: Callable[[str], str] = str) -> str:
        """Rewrite the relative links in `markdown`, which is part of the file `name`.

        A link to a published file points to `map_name` of that file's name. A link to any other
        file is replaced by its text.
        """

        def rewrite_link(link: re.Match[str]) -> str:
            path = self._resolve_link(name, link)
            if path is None:
                return link[0]
            if self.paths.get(self._get_name(path)) != path:
                return _UNPUBLISHED_URL
            _, separator, fragment = link[0].partition("#")
            return get_relative_url(map_name(self._get_name(path)), name) + separator + fragment

        markdown = _LINK.sub(rewrite_link, markdown)
        return re.sub(rf"!?\[([^\]]*)\]\({_UNPUBLISHED_URL}\)", r"\1", markdown)

    def _get_name(self, path: Path) -> str:
        parts = Path(os.path.relpath(path, self.directory)).parts
        return "/".join(part for part in parts if part != "..")

    def _resolve_link(self, name: str, link: re.Match[str]) -> Path | None:
        url = urlsplit(link["url"] or "")
        if url.scheme or url.netloc or not url.path or url.path.startswith("/"):
            return None
        return Path(os.path.normpath(self.paths[name].parent / unquote(url.path)))

    def _add_linked_files(self, name: str, markdown: str) -> None:
        for link in _LINK.finditer(markdown):
            path = self._resolve_link(name, link)
            # From a .md file only images are followed, or one link would publish a whole manual.
            if path is None or (name not in self.notebooks and not _is_image(path)):
                continue
            if not path.is_file():
                self.broken_links.append((name, link[0]))
            elif self._add_file(path) and path.suffix == ".md":
                self._add_linked_files(self._get_name(path), path.read_text("utf-8-sig"))

    def _add_file(self, path: Path) -> bool:
        """Add `path` to `paths`, and return whether it is new."""
        name = self._get_name(path)
        is_new = name not in self.paths
        if self.paths.setdefault(name, path) != path:
            raise BuildError(f"{path} and {self.paths[name]} would both be {name}. Rename one.")
        return is_new

    def _add_data_files(self, name: str, files: list[Path]) -> list[str]:
        """Add the `files` that notebook `name` imports or names in a string literal."""
        cells, directory = self.notebooks[name].cells, self.paths[name].parent
        code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
        literals = re.findall(r"""(?<=["'])[^"'\n]+(?=["'])""", code)
        modules = re.findall(r"^\s*(?:from|import) (\w+)", code, re.MULTILINE)
        references = [*literals, *(f"{module}.py" for module in modules)]
        candidates = {os.path.normpath(directory / reference) for reference in references}
        paths = [path for path in files if str(path) in candidates]
        for path in paths:
            self._add_file(path)
        return [self._get_name(path) for path in paths]


def get_relative_url(target: str, source: str) -> str:
    """Return the URL of the site's file `target`, relative to its file `source`."""
    return quote(posixpath.relpath(f"/{target}", posixpath.dirname(f"/{source}")))


def read_notebook(path: Path) -> nbformat.NotebookNode:
    """Read the notebook at `path`, or raise `BuildError` if it is invalid."""
    try:
        notebook: nbformat.NotebookNode = nbformat.read(path, 4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise BuildError(f"{path} is not a notebook: {error}") from None
    # Saved work is keyed by cell ID. Before nbformat 4.5 there is none, so the source gives one.
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
    for index, cell in enumerate(notebook.cells):
        repeat_count = sum(other.source == cell.source for other in notebook.cells[:index])
        cell.setdefault("id", f"{zlib.crc32(cell.source.encode()):x}-{repeat_count}")
    return notebook


def _is_image(path: Path) -> bool:
    return (mimetypes.guess_file_type(path)[0] or "").startswith("image/")


def _list_files(directory: Path) -> list[Path]:
    """List files by depth, then name, except hidden files and previously built sites."""
    paths: list[Path] = []
    for parent, subdirectories, names in directory.walk():
        if MANIFEST_NAME in names:
            subdirectories.clear()
            continue
        subdirectories[:] = [name for name in subdirectories if not name.startswith(".")]
        paths += [parent / name for name in names if not name.startswith(".")]
    return sorted(filter(Path.is_file, paths), key=lambda path: (len(path.parts), path))
