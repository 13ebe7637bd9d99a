"""The master's strength, the coach's honesty and the slips. `make bench` leaves them out."""
