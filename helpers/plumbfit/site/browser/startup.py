"""JupyterLite's PYTHONSTARTUP script: reports a failed package download without a traceback."""


def _register_import_error_handler() -> None:
    from importlib import import_module
    from typing import Any

    def handle_error(shell: Any, _: type, error: ModuleNotFoundError, *_a: Any, **_k: Any) -> None:
        if not hasattr(import_module("pyodide_js").lockfile.packages, error.name or "?"):
            shell.showtraceback()
            return
        print(
            f"This cell needs {error.name}, which the browser has not been able to download.\n"
            "Check the connection, and run the cell again. The other cells work without it."
        )

    import_module("IPython").get_ipython().set_custom_exc((ModuleNotFoundError,), handle_error)


_register_import_error_handler()
del _register_import_error_handler
