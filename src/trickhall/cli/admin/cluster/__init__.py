"""What a cluster's pods are given, so that each can reach only what is its own."""
