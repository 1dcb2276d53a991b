"""Functions of one argument that never return. They need only numpy, so Pyodide runs them too."""

import contextlib
import time

import numpy as np


def run_forever(x):
    while True:
        pass


def run_forever_in_numpy(x):
    while True:
        x = np.abs(x)


def ignore_errors(x):
    while True:
        try:
            while 1 / 0:
                pass
        except BaseException:
            pass


def ignore_interrupts(x):
    while True:
        try:
            run_forever(x)
        except BaseException:
            continue


def ignore_interrupts_in_nested_loops(x):
    while True:
        with contextlib.suppress(BaseException):
            while True:
                try:
                    x += 1
                finally:
                    x -= 1


def ignore_interrupt_and_return(x):
    try:
        run_forever(x)
    except BaseException:
        return x


def run_forever_in_handler(x):
    try:
        return 1 / 0
    except ZeroDivisionError:
        while True:
            if x:
                continue
            x += 1


def run_exponential_recursion(x, depth=200):
    return depth and run_exponential_recursion(x, depth - 1) + run_exponential_recursion(
        x, depth - 1
    )


def wait_forever(x):
    while True:
        time.sleep(0.05)


def print_forever(x):
    while True:
        print(x)


def append_floats(x):
    path = []
    while True:
        path.append(x := x + 0.5)


def append_small_arrays(x):
    path = []
    while True:
        path.append(np.array([x, x]))


def append_large_arrays(x):
    path = []
    while True:
        path.append(np.ones(10_000_000))


def concatenate_large_arrays(x):
    path = np.ones((1, 2_000_000))
    while True:
        path = np.vstack([path, path[-1]])


def build_doubling_list(x):
    path = [x] * 3
    while True:
        path = path + path


def build_doubling_array(x):
    path = np.ones(7)
    while True:
        path = np.concatenate([path, path])


def ignore_interrupts_while_doubling(x):
    path = [x]
    while True:
        with contextlib.suppress(BaseException):
            path += path


def build_doubling_comprehension(x):
    path = [x]
    while True:
        path = path + [each + 0.5 for each in path]


def build_array_after_tight_loop(x):
    for _ in range(500_000):
        x += 1
    build_doubling_array(x)


LOOPS = [
    run_forever,
    run_forever_in_numpy,
    ignore_errors,
    ignore_interrupts,
    ignore_interrupts_in_nested_loops,
    ignore_interrupt_and_return,
    run_forever_in_handler,
    run_exponential_recursion,
    wait_forever,
    print_forever,
]
LEAKS = [
    append_floats,
    append_small_arrays,
    append_large_arrays,
    concatenate_large_arrays,
    build_doubling_list,
    build_doubling_array,
    ignore_interrupts_while_doubling,
    build_doubling_comprehension,
    build_array_after_tight_loop,
]
