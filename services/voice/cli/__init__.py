"""The operator's commands for table talk."""
