"""What every service needs: settings, gRPC, credentials, database, bus and telemetry."""
