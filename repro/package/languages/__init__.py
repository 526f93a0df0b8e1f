"""One module a language. Each says how its files are run, and what they need."""
