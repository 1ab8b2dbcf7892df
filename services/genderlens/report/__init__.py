"""The page, figures and tables of a finished study."""
