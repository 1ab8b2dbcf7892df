"""Which terms lean toward which gender (Chang and McKeown, section 4)."""
