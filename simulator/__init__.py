"""Table's replicas in virtual time, under faults drawn from one seed: `make simulate`."""
