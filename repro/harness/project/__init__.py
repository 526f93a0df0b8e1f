"""Where the project is, and its settings."""
