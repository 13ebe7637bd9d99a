"""Table's gRPC services, and the session that carries a call to its match."""
