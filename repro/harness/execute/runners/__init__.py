"""Where tasks run: on this machine's cores, in this process, or on a cluster."""
