# conda env create -f environment.yml && conda activate emohelp && emohelp book
name: emohelp
channels: [conda-forge]
dependencies:
  - python=3.11
  - numpy>=2
  - scipy>=1.13
  - scikit-learn>=1.6
  - numba>=0.60
  - pandas>=2.2
  - matplotlib-base>=3.8
  - pip
  # The rest comes from pyproject.toml, so that there is one list.
  - pip:
      - --editable .[book,compare,lab]
