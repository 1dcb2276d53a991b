"""The modules of the site that run in Pyodide."""
