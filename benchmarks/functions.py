"""`lstsq`, `regress` and `read_points` beside numpy, statsmodels and pandas."""

import sys
import timeit
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np


def read_peak_megabytes():
    """The most that this process has held, which counts what compiled code allocates too."""
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1000


def build_calls(rows, directory):
    import pandas
    import statsmodels.api

    import plumbfit

    rng = np.random.default_rng(1)
    A = np.column_stack([np.ones(rows), rng.normal(50, 9, (rows, 4))])
    b = A @ [1, 2, -3, 0.5, 0] + rng.normal(size=rows)
    table = dict(zip("pqrsy", [*A.T[1:], b], strict=True))
    path = directory / f"{rows}.csv"
    if not path.exists():
        pandas.DataFrame(table).round(4).to_csv(path, index=False)
    return {
        "lstsq": lambda: plumbfit.lstsq(A, b),
        "numpy": lambda: np.linalg.lstsq(A, b),
        "regress": lambda: plumbfit.regress(table, "y", list("pqrs")),
        "statsmodels": lambda: statsmodels.api.OLS(b, A).fit().bse,
        "read_points": lambda: plumbfit.read_points(path, "p", "y"),
        "pandas": lambda: pandas.read_csv(path, usecols=["p", "y"]).dropna().to_numpy(),
    }


def measure_call(name, rows, directory):
    build_calls(100, directory)[name]()  # so that lazy imports are not counted
    call, megabytes = build_calls(rows, directory)[name], None
    if sys.platform == "linux":
        Path("/proc/self/clear_refs").write_text("5")  # resets the peak
        before = read_peak_megabytes()
        call()
        megabytes = read_peak_megabytes() - before
    seconds = min(timeit.repeat(call, number=1, repeat=200 if rows < 1000 else 3))
    return dict(
        name=name,
        rows=rows,
        milliseconds=1000 * seconds,
        megabytes=megabytes,
    )


def measure_functions(directory):
    """Each in a new process, so that none inherits another's memory."""
    for rows in (100, 1_000_000):
        for name in build_calls(rows, directory):
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                yield process.submit(measure_call, name, rows, directory).result()
