"""The GEMBA protocols: asking an LLM about each translation, and reading its replies."""
