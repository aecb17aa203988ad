"""Reading and writing files, and where they lie in a task."""
