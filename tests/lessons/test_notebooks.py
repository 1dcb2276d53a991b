"""The notebooks as stored files, and as a handout."""

import html
import os
import re
import subprocess
import sys

import nbformat
import pytest

from catalogue import PREDICTIONS
from jupyter_driver import CHECKOUT, LABS, LESSONS
from plumbfit.practice.card import render_inline

each_lesson = pytest.mark.parametrize("path", LESSONS + LABS, ids=lambda path: path.stem)


def pictures(notebook):
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", ()))
    return [output for output in outputs if "image/png" in output.get("data", {})]


@each_lesson
def test_a_lesson_is_stored_executed_small_and_with_described_pictures(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert path.stat().st_size < 1_000_000
    assert "widgets" not in notebook.metadata
    outputs = [output for cell in code for output in cell.outputs]
    assert not [each for each in outputs if "stderr" in each.values() or "traceback" in each]
    texts = [each.get("data", {}).get("text/plain", "") for each in outputs]
    figures = [text for text in texts if text.startswith("Live figure")]
    plain = [cell for cell in code if "plain-matplotlib" in cell.metadata.get("tags", ())]
    assert len(figures) == len(pictures(notebook)) - len(plain) > 0
    assert not [text for text in figures if "\n" in text], "a figure shows an error"
    assert all(len(each.metadata["image/png"]["alt"]) > 60 for each in pictures(notebook))
    assert not re.search(r"-0\.0*\b(?!\d)(?![.]?\d)", " ".join(o.get("text", "") for o in outputs))


@each_lesson
def test_a_lessons_links_lead_to_files_that_jupyterlab_serves(path):
    text = " ".join(cell.source for cell in nbformat.read(path, 4).cells)
    links = re.findall(r"\]\(([\w./]+\.(?:ipynb|md))\)", text)
    assert {(path.parent / link).resolve() for link in links} <= {*LESSONS[0].parent.rglob("*")}


def test_the_documented_handout_holds_every_picture_and_question(tmp_path):
    guide = (CHECKOUT / "docs" / "teaching.md").read_text("utf-8")
    options = re.search(r"jupyter nbconvert (.*) notebooks/\S+", guide)[1].split()
    command = [sys.executable, "-m", "nbconvert", *options, *LESSONS, *LABS]
    subprocess.run(command, check=True, cwd=tmp_path, env=os.environ | {"PYTHONUTF8": "1"})
    pages = ""
    for path in LESSONS + LABS:
        page = html.unescape((tmp_path / "handouts" / f"{path.stem}.html").read_text("utf-8"))
        for picture in pictures(nbformat.read(path, 4)):
            assert picture.data["image/png"].strip() in page
            assert picture.metadata["image/png"]["alt"][:50] in page
        pages += page
    for prediction in PREDICTIONS.values():
        assert html.unescape(render_inline(prediction.question)) in pages
