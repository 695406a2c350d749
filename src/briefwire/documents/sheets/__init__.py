"""Spreadsheets: values as they are shown, cited by sheet and cell."""
