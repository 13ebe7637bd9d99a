"""The moderators' console. `trickhall admin console` serves it, and the service never does."""
