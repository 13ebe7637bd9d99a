"""One match as a state machine, with no clock, task, socket or database inside."""
