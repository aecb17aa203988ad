"""The selected systems' translations, as files for human evaluation."""
