"""The gender of each subject, with its evidence."""
