"""The report of a discovery study."""
