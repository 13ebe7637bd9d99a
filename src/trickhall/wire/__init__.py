"""Translates between the rules and protobuf: values, stored events, views and refusals."""
