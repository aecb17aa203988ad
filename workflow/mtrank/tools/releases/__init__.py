"""Task folders from the public WMT releases."""
