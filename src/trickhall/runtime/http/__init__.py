"""The public API over HTTP: JSON posts, Connect, gRPC-Web and WebSockets, on one port."""
