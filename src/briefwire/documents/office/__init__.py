"""Word processors' files and slides, read by anydoc.

anydoc reports italic and struck text, but not raised or hidden text. Briefwire has no use for
italics, so each format is restyled before it is read: italic then means raised, and hidden text is
struck. The library still does the hard part, which is to resolve styles.
"""
