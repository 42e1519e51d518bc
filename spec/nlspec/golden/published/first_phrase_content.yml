as_written: 1.0
shuffled: 0.6262
