"""The Word Embedding Association Test, on vector files and on the models of a study."""
