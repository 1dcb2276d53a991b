# Run from the root of the checkout: conda env create -f environment.yml
# conda-forge lags behind the library versions in pyproject.toml, so pip installs the libraries.
name: plumbfit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.15
  - pip
  - pip:
      - -e .[test]
