"""Builds a figure's tree of HTML and SVG elements: sliders, panels, buttons and equation."""

from itertools import groupby

from plumbfit.drawing import svg, vec
from plumbfit.drawing.numbers import sig
from plumbfit.drawing.panel import Handle, Panel
from plumbfit.drawing.shapes import Layer
from plumbfit.drawing.space import Scene
from plumbfit.drawing.text import Element
from plumbfit.drawing.typesetting import build_line_element
from plumbfit.live.controls import Button, Slider, State
from plumbfit.live.renderer import FigureRenderer

_KEYBOARD = {"tabindex": 0, "role": "application"}


class ElementTreeBuilder:
    """Reuses the element of each layer that is the same object as in the previous tree."""

    def __init__(self, renderer: FigureRenderer) -> None:
        self.renderer = renderer
        self.new_marks_opacity = 1.0
        self._elements: dict[int, tuple[Layer, Element]] = {}
        self._known_elements = self._elements

    def record_known_marks(self) -> None:
        """Record the last tree's marks. Any other mark is drawn with `new_marks_opacity`."""
        self._known_elements = self._elements

    def build_tree(self) -> Element:
        renderer, s = self.renderer, self.renderer.drawn_state
        css_class = "pf-beside" if len(renderer.panels) == 1 else "pf-below"
        sliders = (
            part for slider in renderer.model.sliders.values() for part in _build_slider(slider, s)
        )
        readout = (
            *(build_line_element(tuple(line)) for line in renderer.lines),
            *(("p", {"class": "pf-note"}, note) for note in renderer.notes),
            *([("p", {"class": "pf-error"}, renderer.error)] if renderer.error else []),
        )
        return (
            "div",
            {"class": f"pf-grid {css_class}", "role": "group", "aria-label": renderer.model.title},
            ("div", {"class": "pf-sliders"}, *sliders),
            self._build_stage(),
            ("div", {"class": "pf-buttons"}, *_build_buttons(renderer, s)),
            ("div", {"class": "pf-readout"}, *readout),
            _TOOLS,
        )

    def _build_stage(self) -> Element:
        renderer, layout = self.renderer, self.renderer.layout
        size = layout.width, layout.height
        self._elements = {
            id(layer): self._elements.get(id(layer)) or (layer, svg.build_layer(layer))
            for layer in layout.build_layers()
        }
        layers = [element for _, element in self._elements.values()]
        if self.new_marks_opacity < 1:
            layers = self._fade_new_marks(layers)
        tag, attributes, *children = svg.build_root(layers, *size)
        return (
            "div",
            {
                "class": "pf-stage",
                "data-width": layout.width,
                "data-rooms": "{:g} {:g}".format(*layout.width_range),
                "style": "aspect-ratio:{}/{}".format(*size),
            },
            (
                tag,
                attributes | {"role": "img", "aria-label": renderer.model.description},
                *children,
            ),
            ("div", {}, *(_build_surface(size, i, panel) for i, panel in enumerate(layout.panels))),
            (
                "div",
                {},
                *(_build_handle(size, name, handle) for name, handle in renderer.handles.items()),
            ),
        )

    def _fade_new_marks(self, layers: list[Element]) -> list[Element]:
        before = (shape for _, layer in self._known_elements.values() for shape in layer[2:])
        known = {None, *(shape[1].get("data-mark") for shape in before)}
        opacity = {"opacity": round(self.new_marks_opacity, 2)}

        def fade_shape(shape: Element) -> Element:
            is_new = shape[1].get("data-mark") not in known
            return (shape[0], shape[1] | opacity, *shape[2:]) if is_new else shape

        return [(*layer[:2], *map(fade_shape, layer[2:])) for layer in layers]


def _build_surface(size: tuple[int, int], index: int, panel: Panel) -> Element:
    (left, top, width, height), (total_width, total_height) = panel.rect, size
    attributes = {
        "class": "pf-surface",
        "data-panel": index,
        "data-clicks": " ".join(panel.pointer_handlers),
        "style": f"left:{left / total_width:.2%};top:{top / total_height:.2%};"
        f"width:{width / total_width:.2%};height:{height / total_height:.2%}",
    }
    if isinstance(panel, Scene):
        label = f"3-D view, turned {vec(panel.view, 0)} degrees. Arrow keys turn it."
        attributes |= {"class": "pf-surface pf-turn", **_KEYBOARD, "aria-label": label}
    return "div", attributes


def _build_handle(size: tuple[int, int], name: str, handle: Handle) -> Element:
    x, y = handle.panel.clamp_to_rect(handle.position)
    coordinates = ", ".join(map(sig, handle.position.tolist()))
    return "div", {
        "class": "pf-handle",
        "data-handle": name,
        **_KEYBOARD,
        "aria-label": f"{name} at ({coordinates}). Arrow keys move it.",
        "style": f"left:{x / size[0]:.2%};top:{y / size[1]:.2%};color:{handle.role.css}",
    }


def _build_slider(slider: Slider, s: State) -> list[Element]:
    """The range input's value is an index, so uneven and tiny steps need no browser support."""
    label, value = slider.label, slider.get(s)
    text = slider.scale.format_value(value)
    thumb = {
        "type": "range",
        "max": slider.get_last_index(s),
        "value": slider.scale.find_index(value),
    }
    thumb |= {"data-slider": label, "aria-label": label, "aria-valuetext": text}
    box = {"class": "pf-number", "value": text, "autocomplete": "off", "data-slider": label}
    box |= {"aria-label": f"{label}, as a number"}
    # Wrapped in a div, since a change to a grid's direct child causes a layout of the whole page.
    return [("span", {}, label), ("div", {}, ("input", thumb)), ("input", box)]


def _build_buttons(renderer: FigureRenderer, s: State) -> list[Element]:
    groups = [
        _build_player(slider.label) for slider in renderer.model.sliders.values() if slider.play
    ]
    others = (button for button in renderer.model.buttons.values() if button.label != "Reset")
    for name, members in groupby(others, key=lambda button: button.group):
        css_class = "pf-actions" if name == "Actions" else "pf-joined"
        groups.append(
            _build_group(css_class, name, *(_build_button(button, s) for button in members))
        )
    return groups


def _build_button(button: Button, s: State) -> Element:
    attributes = {"data-press": button.label}
    if button.is_pressed:
        attributes["aria-pressed"] = "true" if button.is_pressed(s) else "false"
    if button.primary:
        attributes["class"] = "pf-primary"
    return "button", attributes, button.label


def _build_player(label: str) -> Element:
    def build_button(step: int, action: str, text: str) -> Element:
        return (
            "button",
            {"data-play": label, "data-by": step, "aria-label": f"{action} {label}"},
            text,
        )

    parts = (
        build_button(-1, "Lower", "‹"),
        build_button(0, "Play", "Play"),
        build_button(1, "Raise", "›"),
    )
    return _build_group("pf-joined", label, *parts)


def _build_group(css_class: str, label: str, *buttons: Element) -> Element:
    return "div", {"class": css_class, "role": "group", "aria-label": label}, *buttons


_TOOLS = _build_group(
    "pf-tools",
    "Figure",
    ("button", {"data-press": "Reset"}, "Reset"),
    ("button", {"data-fullscreen": ""}, "Full screen"),
    ("button", {"data-save": "svg", "aria-label": "Save as SVG"}, "SVG"),
    ("button", {"data-save": "png", "aria-label": "Save as PNG"}, "PNG"),
)
