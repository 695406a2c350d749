"""The one piece of table logic. Every reader hands it rows of cells."""
