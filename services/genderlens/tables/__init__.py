"""The data that stages hand to one another."""
