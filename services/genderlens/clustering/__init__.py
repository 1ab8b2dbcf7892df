"""Themes among the associated terms (Chang and McKeown, section 5)."""
