"""Read tables in plain text: delimited, Markdown, or set out with spaces."""
