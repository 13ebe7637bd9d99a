"""The archive of ended matches, and the tools that read, export and verify them."""
