"""The kinds of run: a function, a command, a test, or a package's steps."""
