# For all jobs but those of trained metrics. mtrank itself comes from beside the Snakefile.
channels:
  - conda-forge
dependencies:
  - python>=3.11,<3.14
  - pip
  - pip:
      - annotated-types>=0.6
      - filelock>=3.30
      - httpx2>=2
      - huggingface-hub>=0.34
      - jinja2>=3.1
      - langcodes[data]>=3.5
      - numba>=0.61,<0.69
      - numpy>=1.26
      - openai>=3.77
      - openpyxl>=3.1
      - platformdirs>=4
      - pycld2>=0.42
      - pydantic>=2.11
      - pydantic-core>=2.33
      - pyyaml>=6
      - regex>=2024.4
      - sacrebleu[ja,ko]>=2.6
      - scipy>=1.11
      - sentencepiece>=0.2
      - tqdm>=4.66
      - typing-extensions>=4.12
      - nltk>=3.9
