"""Timing each way of moving a figure, with the stopwatch that runs in the page."""

from pathlib import Path

STOPWATCH = Path(__file__).with_name("stopwatch.js").read_text()
PICTURE = ".pf-stage, .pf-readout"
GESTURE_SELECTORS = {
    "slider": "[type=range]",
    "drag": ".pf-handle",
    "key": ".pf-handle",
    "turn": ".pf-turn",
    "paint": "[data-clicks~=paint]",
    "play": "[data-play]",
    "button": ".pf-buttons [data-press]:not([aria-pressed=true])",
}


def time_moves(root, way="slider", picture=PICTURE, steps=5, seconds=0.6):
    page = root.page
    # Only a button is timed with its transition. Elsewhere easing would count as latency.
    page.emulate_media(reduced_motion="no-preference" if way == "button" else "reduce")
    if way in ("drag", "key", "turn", "paint"):
        box = root.locator(GESTURE_SELECTORS[way]).last.bounding_box()
        inset = 0.05 if way == "turn" else 0.5
        page.mouse.move(box["x"] + box["width"] * inset, box["y"] + box["height"] * inset)
        page.mouse.down()
        if way == "key":
            page.mouse.up()
    options = dict(
        way=way, target=GESTURE_SELECTORS[way], picture=picture, steps=steps, seconds=seconds
    )
    result = root.evaluate(STOPWATCH, options)
    if way in ("drag", "turn", "paint"):
        page.mouse.up()
    return result


def time_all_gestures(root):
    title = root.locator(".pf-grid").get_attribute("aria-label")
    for way, selector in GESTURE_SELECTORS.items():
        if root.locator(selector).count():
            times = time_moves(root, way)
            if times["step"] is not None or times["rate"] is not None:
                yield dict(figure=title, way=way, **times)
            root.page.emulate_media(reduced_motion="reduce")
            root.locator("[data-press=Reset]").dispatch_event("click")
            root.page.wait_for_timeout(130)
