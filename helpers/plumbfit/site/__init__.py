"""The static site builder: an article for each notebook, and the notebooks on JupyterLite."""


class BuildError(Exception):
    """A build failure, with a message for the user of `plumbfit-site`."""
