"""Offline summaries of spoken documents."""
