"""The manual's examples run, and its links and presets exist."""

import re
from urllib.parse import unquote

import nbformat
from nbclient import NotebookClient

from catalogue import FIGURES, build_figure
from jupyter_driver import CHECKOUT, LESSONS, write_notebook
from plumbfit.data.examples import PENGUINS

GLOSSARY = CHECKOUT / "notebooks" / "glossary.md"
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def test_the_examples_run_as_notebook_cells(tmp_path):
    text = "".join(page.read_text("utf-8") for page in PAGES)
    (tmp_path / "penguins.csv").write_bytes(PENGUINS.read_bytes())
    path = write_notebook(tmp_path / "a.ipynb", re.findall(r"```python\n(.*?)```", text, re.S))
    client = NotebookClient(nbformat.read(path, 4), resources={"metadata": {"path": tmp_path}})
    outputs = [output for cell in client.execute().cells for output in cell.outputs]
    shown = [output.get("data", {}).get("text/plain", "") for output in outputs]
    assert "Live figure: Shadow" in shown
    assert "✗ Not yet. That is the squared length. Take its root." in shown
    assert any(each.startswith("Predict: You double b") for each in shown)
    assert ">(2.00, 0.00)<" in (tmp_path / "shadow.svg").read_text("utf-8")


def test_links_lead_to_files():
    for page in PAGES:
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / link).exists(), f"{page.name}: {link}"


def test_every_figure_is_listed():
    listed = (CHECKOUT / "docs" / "figures.md").read_text("utf-8")
    for name in FIGURES:
        call = "" if name.startswith("labs.") else f" | `{name.split('.')[1]}("
        assert build_figure(name).title + call in listed


def test_the_glossary_names_real_sections():
    for part in GLOSSARY.read_text("utf-8").split("\n## ")[1:]:
        cells = nbformat.read(GLOSSARY.with_name(re.search(r"]\((.+)\)", part)[1]), 4).cells
        headings = re.findall(r"^#+ (.+)", "\n".join(cell.source for cell in cells), re.M)
        for row in re.findall(r"^\| (?!Term).+", part, re.M):
            section, fragment = re.search(r"\[([^]]+)]\(.+#(.+)\) \|$", row).groups()
            assert section in headings
            assert unquote(fragment) == section.replace(" ", "-")  # the heading's ID in Jupyter


def test_the_teaching_plans_name_real_controls():
    figures = [build_figure(name) for name in FIGURES]
    known = {
        label
        for each in figures
        for label in (*each.model.buttons, *each.model.sliders, each.title)
    }
    guide = (CHECKOUT / "docs" / "teaching.md").read_text("utf-8")
    plans = "\n".join(line for line in guide.splitlines() if re.match(r"\| *\d", line))
    named = set(re.findall(r"(?<!\*)\*([^*|]+)\*(?!\*)", plans))
    assert len(named) > 30
    assert named <= known


def test_the_teaching_plans_give_each_figures_slide():
    guide = (CHECKOUT / "docs" / "teaching.md").read_text("utf-8")
    for lesson, plan in zip(LESSONS, re.split(r"\n## \d\. ", guide)[1:], strict=True):
        slide, shown = 0, set()
        for cell in nbformat.read(lesson, 4).cells:
            kind = cell.metadata.slideshow.slide_type
            slide += kind in ("slide", "subslide")
            for output in cell.get("outputs", ()) if kind != "skip" else ():
                shown.add((output.get("data", {}).get("text/plain"), str(slide)))
        rows = re.findall(r"^\| \d+–\d+ \| (.*?) \| (.*?) \|", plan, re.M)
        planned = {(f"Live figure: {title}", n) for title, at in rows for n in at.split(", ")}
        assert planned and planned <= shown
