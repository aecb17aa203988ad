"""What has changed since the ranking was published."""
