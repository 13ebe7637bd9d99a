"""Trick Call: a kind of Oh Hell, in which each seat bids its exact tricks."""
