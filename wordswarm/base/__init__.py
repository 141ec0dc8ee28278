"""What all else rests on, lists too: input fields, faults, limits, caches and stopping."""
