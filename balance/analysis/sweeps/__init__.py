"""The parts of `sweep`: playing points to their goal, here or on a cluster, and studies and saved folders."""
