"""The metrics, a folder for each family. A declaration imports heavy libraries only to score."""
