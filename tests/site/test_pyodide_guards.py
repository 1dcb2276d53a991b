"""The limits on a student's function in the site's own Python, which has no threads or signals."""

import json
from pathlib import Path

import endless_functions
from plumbfit.site import downloads, runtime

NODE_SCRIPT = """
const [pyodide, support, ...wheels] = process.argv.slice(1);
require(pyodide).loadPyodide({ indexURL: pyodide }).then(async (python) => {
  await python.loadPackage(wheels, { messageCallback() {} });
  python.mountNodeFS("/support", support);
  python.runPython(input);
});
"""
PYTHON_SCRIPT = """
import json, sys
sys.dont_write_bytecode = True
sys.path.append("/support")
import numpy as np, pyodide_js
from endless_functions import LEAKS, LOOPS
from plumbfit.practice import Exercise, guards

check = Exercise(abs, [(1,)], "").check
messages = [check(function).message for function in LEAKS]
heap_size = pyodide_js._module.HEAP8.length
array = np.ones(100_000_000)
status = check(lambda x: min(x for _ in range(50_000))).status
guards.TIMEOUT_SECONDS = 0.1
messages += [check(function).message for function in LOOPS]
print(json.dumps([messages, heap_size, status]))
"""


def test_pyodide_stops_endless_functions_under_a_gigabyte_and_may_hold_more_itself(tmp_path):
    pyodide = downloads.install_npm_packages()["pyodide"]
    runtime.assemble_runtime(pyodide, directory := tmp_path / "runtime")
    wheels = [*directory.rglob("numpy-*.whl"), *directory.rglob("plumbfit-*.whl")]
    arguments = [pyodide, Path(endless_functions.__file__).parent, *wheels]
    output = downloads.run_node_script(NODE_SCRIPT, arguments, "Pyodide failed.", PYTHON_SCRIPT)
    messages, heap_size, status = json.loads(output)
    functions = endless_functions.LEAKS + endless_functions.LOOPS
    assert [message.partition(" before")[0] for message in messages] == [
        f"{function.__name__} was stopped" for function in functions
    ]
    assert heap_size < 10**9
    assert status == "right"
