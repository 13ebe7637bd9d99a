"""One thin class for each gRPC service of the lobby."""
