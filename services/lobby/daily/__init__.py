"""Play on the same cards at different times: the daily contest, and challenges."""
