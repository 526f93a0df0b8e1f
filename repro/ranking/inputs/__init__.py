"""Read and check rankings, in each of the forms that users pass."""
