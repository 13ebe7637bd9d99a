"""Translates between the rules and protobuf: values, stored events and refusals."""
