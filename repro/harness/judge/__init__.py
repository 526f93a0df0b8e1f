"""Hold records to the checks of a case. Nothing here runs code or reads a file."""
