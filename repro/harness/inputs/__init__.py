"""What a run depends on: the project, its data, downloads and libraries."""
