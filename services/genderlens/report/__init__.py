"""The published files of a finished study: tables, figures and one self-contained page."""
