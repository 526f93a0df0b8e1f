"""What a run gives: names, values and records, and how objects and files become values."""
