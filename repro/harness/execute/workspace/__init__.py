"""Give each run a private view of the user's folders: an overlay where possible, else a copy."""
