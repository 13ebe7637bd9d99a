"""Serves the browser client, and bridges it to the public gRPC API."""
