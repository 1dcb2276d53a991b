"""The files that set up an environment agree with pyproject.toml and .python-version."""

import tomllib

import yaml
from packaging.requirements import Requirement

from jupyter_driver import CHECKOUT

ENVIRONMENT = yaml.safe_load((CHECKOUT / "environment.yml").read_bytes())
PYPROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))


def test_conda_provides_the_projects_python_and_pip_installs_the_rest():
    python_version = (CHECKOUT / ".python-version").read_text().strip()
    expected = [f"python={python_version}", "pip", {"pip": ["-e .[test]"]}]
    assert ENVIRONMENT["dependencies"] == expected


def test_conda_forge_is_the_only_channel():
    assert ENVIRONMENT["channels"] == ["conda-forge", "nodefaults"]


def test_every_requirement_has_a_lower_bound():
    project = PYPROJECT["project"]
    groups = project["optional-dependencies"] | PYPROJECT["dependency-groups"]
    for group in (project["dependencies"], *groups.values()):
        for requirement in map(Requirement, group):
            assert {">=", "=="} & {bound.operator for bound in requirement.specifier}, requirement
