"""The measurements as Markdown tables."""

from statistics import median

import numpy as np
import static_site
from hosts import ROUND_TRIP

NAMES = {
    "stock": "Stock server",
    "far": f"{ROUND_TRIP} ms away",
    "tuned": "With our setting",
    "lite": "JupyterLite",
    "page": "Site page",
}


def round_row(row):
    return {name: round(v, 1) if isinstance(v, float) else v for name, v in row.items()}


def format_table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def filter_rows(rows, /, **criteria):
    return [row for row in rows if all(row[key] == value for key, value in criteria.items())]


def get_column(rows, field):
    return [row[field] for row in rows if row[field] is not None]


def format_by_host(label, groups):
    """For each group of rows, its median step and pictures a second on each host."""
    hosts = dict.fromkeys(row["host"] for rows in groups.values() for row in rows)

    def format_cell(rows):
        found = (get_column(rows, "step"), 1), (get_column(rows, "rate"), 0)
        return " / ".join(
            f"{median(each):.{decimals}f}" if each else "–" for each, decimals in found
        )

    lines = [
        [name, *(format_cell(filter_rows(rows, host=p)) for p in hosts)]
        for name, rows in groups.items()
    ]
    return format_table([f"{label}: step, ms / pictures a second", *map(NAMES.get, hosts)], lines)


def format_peers(rows):
    return format_by_host(
        "Route", {row["route"]: filter_rows(rows, route=row["route"]) for row in rows}
    )


def format_figures(rows):
    groups = {
        row[field].removesuffix(".ipynb"): filter_rows(rows, **{field: row[field]})
        for field in ("notebook", "way")
        for row in rows
    }
    return format_by_host("Median", groups) + "\n\n" + format_slowest(rows)


def compute_run_all_ratio(row, plain):
    """Over six plain plots for each ten figures. With fewer, the start is most of both."""
    return row["seconds"] / plain["seconds"] / max(1, row["figures"] / 10)


def format_run_all(rows):
    def format_row(row):
        numbers = f"{row['seconds']:.2f}", f"{compute_run_all_ratio(row, rows[0]):.1f}"
        return [row["notebook"][:-6], row["figures"], *numbers, f"{row['megabytes']:.0f}"]

    return format_table(
        ["Run All", "Figures", "Seconds", "Ratio", "Kernel, MB"], map(format_row, rows)
    )


def format_number(number):
    """Two or three significant digits, with no exponent."""
    return "–" if number is None else f"{number:,.{2 if number < 1 else 1 if number < 20 else 0}f}"


def format_slowest(rows, count=5):
    def format_row(row):
        return (
            NAMES[row["host"]],
            row["notebook"][:-6],
            row["figure"],
            row["way"],
            format_number(row["step"]),
        )

    near = [row for row in rows if row["host"] != "far" and row["step"] is not None]
    worst = sorted(near, key=lambda row: -row["step"])[:count]
    return format_table(
        ["Slowest steps", "Notebook", "Figure", "Way", "ms"], map(format_row, worst)
    )


def format_functions(rows):
    def format_row(ours, theirs):
        both = (
            f"{format_number(r['milliseconds'])} / {format_number(r['megabytes'])}"
            for r in (ours, theirs)
        )
        ratio = ours["milliseconds"] / theirs["milliseconds"]
        return f"`{ours['name']}`, {theirs['name']}", f"{ours['rows']:,}", *both, f"{ratio:.1f}x"

    header = ["Function, peer", "Rows", "Ours, ms / MB", "Peer, ms / MB", "Time"]
    return format_table(header, map(format_row, rows[::2], rows[1::2]))


def format_memory(rows):
    return format_table(
        ["Kernel, after", "MB"], ((r["after"], f"{r['megabytes']:.1f}") for r in rows)
    )


def format_classroom(rows):
    return format_table(
        ["For each student", "Measured"], ((k, format_number(v)) for k, v in rows[0].items())
    )


def check_figure_targets(peer_rows, rows):
    """Each is a name, what was measured, and whether that meets the target."""
    (bqplot,) = filter_rows(peer_rows, host="stock", route="bqplot")
    for host, min_ratio in (("stock", 2), ("page", 5)):
        if steps := get_column(filter_rows(rows, host=host), "step"):
            ratio = bqplot["step"] / median(steps)
            yield (
                f"{NAMES[host]}: median step {min_ratio}x faster than bqplot's",
                ratio,
                ratio >= min_ratio,
            )
    for host, percentile, min_ratio in (("stock", 50, 2.4), ("stock", 10, 2), ("far", 50, 4)):
        others = [
            r for r in filter_rows(peer_rows, host=host) if r["route"] not in ("floor", "plumbfit")
        ]
        if rates := get_column(filter_rows(rows, host=host), "rate"):
            ratio = np.percentile(rates, percentile) / max(get_column(others, "rate"))
            which = "median" if percentile == 50 else "nine in ten"
            yield (
                f"{NAMES[host]}: {which} {min_ratio}x the best peer's pictures",
                ratio,
                ratio >= min_ratio,
            )
    timed = [row for row in rows if row["settle"] is not None]
    late = [row["settle"] - ROUND_TRIP * (row["host"] == "far") for row in timed]
    missed = sum(each > 50 for each in late)
    measured = f"median {median(late):.0f} ms, worst {max(late):.0f}; {missed} of {len(late)} over"
    yield "Last picture within a round trip and 50 ms", measured, not missed


def check_targets(results):
    if filter_rows(results.get("peers", ()), host="stock") and "figures" in results:
        yield from check_figure_targets(results["peers"], results["figures"])
    for row in results.get("site", ()):
        yield from static_site.check_targets(row)
    if "run-all" in results:
        first, *lessons = results["run-all"]
        worst = max(compute_run_all_ratio(row, first) for row in lessons)
        yield "Run All at most 2x six plain plots for each ten figures", worst, worst <= 2
        max_megabytes = max(get_column(lessons, "megabytes"))
        yield "Kernel under 200 MB", f"at most {max_megabytes:.0f} MB", max_megabytes < 200
    if "functions" in results:
        ours, theirs = filter_rows(results["functions"], rows=1_000_000)[:2]
        for field, what in (("milliseconds", "time"), ("megabytes", "memory")):
            if theirs[field]:
                ratio = ours[field] / theirs[field]
                yield f"`lstsq` on a million rows within 3x numpy's {what}", ratio, ratio <= 3


def format_report(results):
    lines = [
        [
            name,
            actual if isinstance(actual, str) else f"{actual:.2f}x",
            "met" if met else "**missed**",
        ]
        for name, actual, met in check_targets(results)
    ]
    formatters = dict(
        peers=format_peers, figures=format_figures, memory=format_memory, functions=format_functions
    )
    formatters |= {"run-all": format_run_all, "class": format_classroom}
    parts = [formatters[part](rows) for part, rows in results.items() if part in formatters]
    return "\n\n".join([format_table(["Target", "Measured", "Result"], lines), *parts])
