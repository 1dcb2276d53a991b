"""Figures through re-runs, reloads, restarts and a student's faulty code."""

from playwright.sync_api import expect

from figure_page import FigurePage

IMPORT = "from plumbfit.lessons import least_squares as lesson\n"
FIGURE = IMPORT + "lesson.move_the_points()"
COUNT = """
import gc, ipywidgets
from plumbfit.live.session import ViewSession
gc.collect()
print([sum(isinstance(o, k) for o in gc.get_objects()) for k in (ipywidgets.Widget, ViewSession)])
"""


def assert_moves(figure):
    before = figure.readout.inner_text()
    figure.slider("y of point").press("PageDown")
    expect(figure.readout).not_to_have_text(before, use_inner_text=True)


def test_running_a_cell_again_leaves_one_figure_and_leaks_none(open_notebook):
    notebook = open_notebook([FIGURE, FIGURE])
    notebook.run_cell(1)
    counts = []
    for _ in range(2):
        for _ in range(5):
            notebook.run_cell(0)
        counts.append(notebook.evaluate(COUNT))
    assert counts[0] == counts[1]
    for cell in (0, 1):
        assert_moves(FigurePage(notebook, cell))
        expect(notebook.get_cell(cell).locator(".live-figure")).to_have_count(1)
    assert notebook.get_cell(1).locator(".jp-OutputArea").bounding_box()["height"] < 560
    assert notebook.evaluate("print(len(Out), _1 is Out[1])") == "11 True\n"
    assert notebook.errors == []


def test_two_views_move_together_and_outlive_each_other(open_notebook):
    notebook = open_notebook([IMPORT + "figure = lesson.move_the_points()", "figure", "figure"])
    notebook.run_all()
    FigurePage(notebook, 1).type_number("y of point", "5")
    expect(FigurePage(notebook, 2).number("y of point")).to_have_value("5")
    notebook.run_cell(1)
    second = FigurePage(notebook, 2)
    assert_moves(second)

    notebook.run_script("panel.content.activeCellIndex = 2;")
    notebook.run_command("notebook:create-output-view")
    mirror = notebook.page.locator(".jp-LinkedOutputView .live-figure")
    mirror.get_by_role("button", name="Same x").click()
    expect(mirror).to_contain_text("All x are equal")
    expect(second.readout).to_contain_text("All x are equal")


def test_reload_restart_and_the_next_day(open_notebook):
    notebook = open_notebook([FIGURE])
    notebook.run_all()
    FigurePage(notebook, 0).type_number("y of point", "5")
    expect(FigurePage(notebook, 0).readout).not_to_contain_text("1.495")
    notebook.save()
    notebook.reload()
    figure = FigurePage(notebook, 0)
    expect(figure.number("y of point")).to_have_value("5")
    assert_moves(figure)

    notebook.restart_kernel()
    expect(figure.root.get_by_text("Run all the cells to bring it back to life")).to_be_visible()

    notebook.save()
    notebook.reload()
    failure = notebook.get_cell(0).locator(".jp-OutputArea-child", has_text="model not found")
    failure.wait_for(state="attached")
    assert failure.bounding_box()["height"] <= 1
    still = notebook.get_cell(0).locator(".jp-OutputArea-child:has(img)")
    assert still.bounding_box()["height"] > 300

    notebook.run_all()
    assert_moves(FigurePage(notebook, 0))
    assert still.bounding_box()["height"] <= 1


def test_a_figure_lives_on_when_its_cell_is_cut_and_pasted_or_brought_back(open_notebook):
    notebook = open_notebook([FIGURE, "1 + 1"])
    notebook.run_all()
    for keys, index in ((["x", "v"], 1), (["d", "d", "z"], 1)):
        notebook.page.locator(".jp-Cell:has(.live-figure) .jp-InputPrompt").click()
        for key in keys:
            notebook.page.keyboard.press(key)
        notebook.run_cell(0)
        assert_moves(FigurePage(notebook, index))


def test_a_figure_sits_in_a_box_or_tab_and_follows_a_linked_control(open_notebook):
    source = """import ipywidgets
figure, box = lesson.move_the_points(), ipywidgets.FloatText(description="mine")
figure.link("y of point", box)
ipywidgets.Tab([ipywidgets.HBox([figure.widget(), box])], titles=["One"])"""
    notebook = open_notebook([IMPORT, source])
    for _ in range(2):
        notebook.run_all()
        figure, box = FigurePage(notebook, 1), notebook.get_cell(1).get_by_label("mine")
        assert figure.picture.bounding_box()["width"] > 300
        box.fill("6")
        box.press("Enter")
        expect(figure.number("y of point")).to_have_value("6")
        figure.type_number("y of point", "9")
        expect(box).to_have_value("9")


FRAGILE = """
def fit(x, y):
    if y[1] < 5:
        raise ValueError("<b>too low</b>")
    while y[1] > 15:
        pass
    return y[1] / 10, 0
lesson.move_the_points(fit=fit)
"""


def test_a_students_error_shows_and_an_endless_loop_can_be_stopped(open_notebook):
    notebook = open_notebook([IMPORT + FRAGILE, FIGURE])
    notebook.run_all()
    figure = FigurePage(notebook, 0)
    figure.type_number("y of point", "3")
    expect(figure.readout).to_contain_text("fit raised ValueError: <b>too low</b>")
    figure.type_number("y of point", "10")
    expect(figure.readout).to_contain_text("y = 0 + 1.000 x")

    figure.type_number("y of point", "16")
    expect(figure.root.get_by_text("Waiting for Python")).to_be_visible()
    figure.slider("y of point").press("End")
    notebook.interrupt()
    expect(figure.readout).to_contain_text("fit was stopped before it returned")
    assert_moves(FigurePage(notebook, 1))


def test_an_endless_exercise_can_be_interrupted_and_run_all_goes_on(open_notebook):
    endless = """
def powers(x, degree):
    display("looping")
    while True:
        print(x)
lesson.exercises.powers.check(powers)
"""
    notebook = open_notebook([IMPORT, endless, FIGURE])
    notebook.run_command("notebook:run-all-cells", wait=False)
    expect(notebook.get_cell(1).locator(".jp-OutputArea")).to_contain_text("looping")
    notebook.interrupt()
    expect(notebook.get_cell(1)).to_contain_text("Does a loop never end?")
    assert_moves(FigurePage(notebook, 2))
