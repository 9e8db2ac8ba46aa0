"""Measures of summaries, labels and punctuation."""
