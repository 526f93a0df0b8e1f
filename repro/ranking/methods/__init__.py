"""Methods that turn rankings into one score for each item."""
