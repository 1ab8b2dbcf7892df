"""The human evaluation of clusters and labels (Chang and McKeown 2019, section 6)."""
