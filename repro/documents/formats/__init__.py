"""Read a file of each format as grids of boxes."""
