"""Display names: their forms, and which of them are free."""
