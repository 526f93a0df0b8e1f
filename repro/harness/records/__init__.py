"""Where records come from: a run, the store, or the files of shards."""
