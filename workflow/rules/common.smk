from mtrank import layout
from mtrank.metrics.base import Family
from mtrank.pipeline import Pipeline

pipeline = Pipeline.load(workflow)
