"""Labelled meetings: reading, writing and converting them."""
