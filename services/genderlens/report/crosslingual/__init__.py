"""The report of a cross-lingual study."""
