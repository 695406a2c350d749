"""Plain text handling, with no model: sentences, terms, languages and sizes."""
