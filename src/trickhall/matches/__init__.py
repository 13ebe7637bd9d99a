"""A match as its log tells it: who took part, its official result, and what each viewer may see."""
