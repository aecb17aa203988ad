# For the COMET models, whose NumPy 1.26 has no build for Python 3.13.
channels:
  - conda-forge
dependencies:
  - python>=3.11,<3.13
  - pip
  - pip:
      - annotated-types>=0.6
      - filelock>=3.30
      - langcodes[data]>=3.5
      - numpy>=1.26
      - pydantic>=2.11
      - pydantic-core>=2.33
      - pyyaml>=6
      - tqdm>=4.66
      - protobuf
      - sentencepiece
      - torch>=2.6
      - transformers>=4.57,<5
      - entmax>=1.1
      - setuptools<81
      - unbabel-comet==2.2.7
