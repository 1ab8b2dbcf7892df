"""The Word Embedding Association Test (Caliskan et al. 2017)."""
