# credflow's own code is not installed here: jobs import it from where Snakemake found it.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - filelock>=3.15
  - joblib>=1.4
  - llvmlite
  - lxml>=5
  - matplotlib-base>=3.9
  - numba>=0.68
  - numpy>=2
  - pandas>=3
  - pooch>=1.8
  - pyarrow>=17
  - pydantic>=2.9
  - pyyaml>=6
  - rich>=13
  - scikit-learn>=1.6
  - scipy>=1.14
  - seaborn-base>=0.13
  - xopen>=2
  - pip
  - pip:
      - chardet>=7.8
      - clevercsv>=0.8
      - indexed-bzip2>=1.7
      - python-calamine>=0.12
