"""Scores pages, passages and sentences against a question, with no model."""
