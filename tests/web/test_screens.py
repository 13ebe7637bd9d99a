"""On every screen nothing that matters is cut or covered, and axe finds nothing to mend."""

import pytest

from harness.accessibility import violations
from harness.boxes import misfits
from harness.screens import NAMES, setting

SABOTAGE = {
    "meets": ".prompt { translate: 0 -80px }",
    "is cut by": ".bar small { width: 30px; overflow: hidden; white-space: nowrap }",
    "spills from": ".plate { width: 8px }",
    "is under": ".hand { --reach: 110px }",
    "is off the screen": ".bar { translate: 40px }",
}
ADD_STYLE = """(rules) => {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(rules);
  document.adoptedStyleSheets = [sheet];
}"""


def in_locale(locale):
    @pytest.fixture(scope="module")
    async def scene(browser, theatre):
        async with setting(browser, theatre, locale) as scene:
            yield scene

    return scene


ukrainian, russian, english = map(in_locale, ("uk", "ru", "en-GB"))


async def check(scene, name, *checks):
    scene.visitor.errors.clear()
    await scene.enter(name)
    faults = [fault for each in checks for fault in await each(scene.page)] + scene.visitor.errors
    assert not faults, "\n".join(faults)


@pytest.mark.long
@pytest.mark.parametrize("name", NAMES)
async def test_it_fits_in_ukrainian(ukrainian, name):
    await check(ukrainian, name, misfits)


async def test_the_measuring_notices(ukrainian):
    await ukrainian.enter("bid")
    for complaint, rules in SABOTAGE.items():
        await ukrainian.page.evaluate(ADD_STYLE, rules)
        assert any(complaint in fault for fault in await misfits(ukrainian.page, ["small"]))


@pytest.mark.long
@pytest.mark.parametrize("name", NAMES)
async def test_it_is_accessible(english, name):
    await check(english, name, violations)


@pytest.mark.screens
@pytest.mark.parametrize("name", NAMES)
async def test_it_fits_in_russian(russian, name):
    await check(russian, name, misfits)


@pytest.mark.screens
@pytest.mark.parametrize("name", NAMES)
async def test_it_fits_in_english(english, name):
    await check(english, name, misfits)
