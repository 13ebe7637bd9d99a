"""Ratings, lists, levels and achievements: a projection of the ended matches."""
