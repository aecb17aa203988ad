# For MetricX, BERTScore, BLEURT and embedding QE.
channels:
  - conda-forge
dependencies:
  - python>=3.11,<3.14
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
      - sentence-transformers>=5
