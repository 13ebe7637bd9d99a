"""Rates one match: by the policy that it ended under, and towards each player's rank."""

from collections.abc import Sequence

from . import policy_1, policy_2
from .form import Form
from .plays import Part, Play
from .sides import opponents_of, sides_of


def rate(match: Sequence[Play], forms: Sequence[Form], ladder_opened_at: int) -> None:
    """Changes the form of each play's person, and notes on the play what changed."""
    now = int(match[0].ended_at.timestamp())
    sides = sides_of(match, forms, now)
    in_order = sorted({id(side): side for side in sides}.values(), key=lambda side: side.place)
    for play, form in zip(match, forms, strict=True):
        play.form_before, play.rating_before = form.snapshot(opponents_of(play, match)), form.rating
        form.arrive(now, ladder_opened_at)
    if match[0].policy == 1:
        policy_1.move_skills(match, forms)
    for play, form, own in zip(match, forms, sides, strict=True):
        others = [side for side in in_order if side is not own]
        if play.policy != 1:
            policy_2.move_skill(play, form, own, others)
        if play.part == Part.PLAYED_OUT and not own.established:
            form.note_played([person for side in others for person in side.played_out])
        if play.part >= Part.STAYED and (form.matches_needed or form.opponents_needed):
            form.note_established([side.people for side in others if side.established])
        play.rating_after = form.rating
        play.matches_needed, play.opponents_needed = form.matches_needed, form.opponents_needed
