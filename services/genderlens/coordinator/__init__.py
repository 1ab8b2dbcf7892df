"""Plans studies and serves them to clients."""
