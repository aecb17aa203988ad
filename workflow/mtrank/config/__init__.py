"""Every setting, grouped by the stage that uses it. config/README.md describes them."""
