"""The games, a package each, and what they share: cards, moves, tricks, state and events.

`catalog` lists the games, and `interface` says what each provides. Nothing else names one.
"""
