"""Answers for the seats that bots hold."""
