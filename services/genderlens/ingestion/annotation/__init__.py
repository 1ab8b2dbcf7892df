"""Tokenizing, sentence splitting, tagging and lemmatizing."""

from genderlens.ingestion.annotation.pipeline import annotate_texts, split_sentences

__all__ = ["annotate_texts", "split_sentences"]
