"""One scene: a slider moves one of 12 points; line, residuals and equation follow."""

SETUP = """
import ipywidgets, numpy as np
from IPython.display import display
x = np.linspace(1, 9, 12)
y0 = 1.5 * x + np.random.default_rng(0).uniform(0, 3, 12)
slider = ipywidgets.FloatSlider(9, min=0, max=18, step=0.05)

def scene(height):
    y = np.append(y0[:-1], height)
    slope = np.cov(x, y)[0, 1] / x.var(ddof=1)
    intercept = y.mean() - slope * x.mean()
    p = intercept + slope * x
    gaps = np.full(12, np.nan)
    sticks = np.column_stack([x, x, gaps]).ravel(), np.column_stack([y, p, gaps]).ravel()
    return y, p, sticks, f"y = {intercept:.2f} + {slope:.2f} x"

def follow(move):
    move(slider.value)
    slider.observe(lambda change: move(change["new"]), "value")
"""

# For each route: the cell that shows it, and the element whose change is a new picture.
ROUTES = {
    "floor": (
        """
import anywidget, traitlets
class Dot(anywidget.AnyWidget):
    _esm = '''export default {render({model, el}) {
        el.innerHTML = '<svg class="dot" width="500" height="400"><circle cx="99" r="6"/></svg>';
        model.on("change:y", () => el.querySelector("circle").setAttribute("cy", model.get("y")));
    }}'''
    y = traitlets.Float().tag(sync=True)
dot = Dot()
follow(lambda height: setattr(dot, "y", 20 * height))
display(slider, dot)
""",
        "svg.dot",
    ),
    "plumbfit": (
        """
from plumbfit.drawing import FIT, Plot, tint
from plumbfit.live import LiveFigure
plot = Plot((0, 10), (0, 18), "x", "y")
figure = LiveFigure("Scene", "Twelve points and their line.", plot)
figure.slider("height", 9, 0, 18, 0.05)
@figure.draw
def draw(s):
    y, p, _, equation = scene(s.height)
    points, fitted = np.column_stack([x, y]), np.column_stack([x, p])
    plot.segments(fitted, points)
    plot.path(fitted)
    plot.points(points)
    figure.say(tint(FIT, equation))
figure
""",
        ".pf-stage > svg",
    ),
    "bqplot": (
        """
import bqplot
scales = dict(x=bqplot.LinearScale(min=0, max=10), y=bqplot.LinearScale(min=0, max=18))
marks = [kind(x=x, y=y0, scales=scales) for kind in (bqplot.Lines, bqplot.Lines, bqplot.Scatter)]
marks[1].x = scene(9)[2][0]
axes = [bqplot.Axis(scale=scales["x"]), bqplot.Axis(scale=scales["y"], orientation="vertical")]
figure = bqplot.Figure(marks=marks, axes=axes, layout=dict(width="500px", height="420px"))
def move(height):
    y, p, sticks, equation = scene(height)
    figure.title, marks[0].y, marks[1].y, marks[2].y = equation, p, sticks[1], y
follow(move)
display(slider, figure)
""",
        ".bqplot .object_grp:last-child",
    ),
    "plotly": (
        """
import plotly.graph_objects as go
traces = [go.Scatter(x=x), go.Scatter(x=scene(9)[2][0]), go.Scatter(x=x, mode="markers")]
layout = dict(width=500, height=420, xaxis_range=(0, 10), yaxis_range=(0, 18), showlegend=False)
figure = go.FigureWidget(traces, layout=layout)
def move(height):
    y, p, sticks, equation = scene(height)
    with figure.batch_update():
        figure.data[0].y, figure.data[1].y, figure.data[2].y = p, sticks[1], y
        figure.layout.title.text = equation
follow(move)
display(slider, figure)
""",
        ".scatterlayer",
    ),
    "ipympl": (
        """
%matplotlib widget
import matplotlib.pyplot as plt
with plt.ioff():
    figure, ax = plt.subplots(figsize=(5, 4.2))
ax.set(xlim=(0, 10), ylim=(0, 18))
line, residuals, dots = ax.plot(x, y0, "-", *scene(9)[2], ":", x, y0, "o")
def move(height):
    y, p, sticks, equation = scene(height)
    line.set_ydata(p), residuals.set_ydata(sticks[1]), dots.set_ydata(y), ax.set_title(equation)
    figure.canvas.draw_idle()
follow(move)
display(slider, figure.canvas)
""",
        "canvas",
    ),
    "interact": (
        """
import matplotlib.pyplot as plt
@ipywidgets.interact(height=slider)
def move(height):
    y, p, sticks, equation = scene(height)
    _, ax = plt.subplots(figsize=(5, 4.2))
    ax.plot(x, p, "-", *sticks, ":", x, y, "o")
    ax.set(xlim=(0, 10), ylim=(0, 18), title=equation)
    plt.show()
""",
        "img",
    ),
}

PLAIN_PLOTS = [
    "import matplotlib.pyplot as plt\nimport numpy as np",
    *[f"plt.plot(np.arange(12), np.arange(12) ** {k}, 'o-');" for k in range(6)],
]
