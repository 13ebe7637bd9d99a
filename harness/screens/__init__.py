"""Every screen of the browser client, and how to reach it.

The box test, axe, the monkey and the screenshots all go through this list. A screen is a function
marked `@screen`, in any module here. Stage the worst that it may have to show.
"""

from importlib import import_module
from pkgutil import iter_modules

from .scene import SCREENS, Scene, screen, setting

for module in iter_modules(__path__):
    import_module(f"{__name__}.{module.name}")

# Each of those that spend the player costs a reload, so they come last.
NAMES = sorted(SCREENS, key=lambda name: SCREENS[name].spends)

__all__ = ["NAMES", "SCREENS", "Scene", "screen", "setting"]
