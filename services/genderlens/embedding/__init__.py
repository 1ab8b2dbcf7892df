"""word2vec training."""
