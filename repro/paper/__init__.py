"""A paper as a whole: its ledger, its verdict, and where its numbers and figures are."""
