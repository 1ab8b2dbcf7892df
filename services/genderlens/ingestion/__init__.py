"""Readers, tokenizing, tagging and lemmatizing."""
