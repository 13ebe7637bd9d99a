"""The services. Each is a flat package that imports the library and never another service."""
