"""Store, tasks and the ways to run them. Knows no service."""
