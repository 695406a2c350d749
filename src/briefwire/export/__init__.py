"""A briefing as HTML, Markdown and files. Each is a pure function of the `Briefing`."""
