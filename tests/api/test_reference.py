import re

import pytest

from harness.system import ROOT
from trickhall.runtime.http.methods import public_methods

DOCS = ROOT / "docs"
REFERENCE = (DOCS / "api.md").read_text()


def anchors(text):
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_reference_has_the_public_calls_and_nothing_private():
    methods = [method.descriptor for method in public_methods().values()]
    documented = re.findall(r"^### (\w+Service\.\w+)$", REFERENCE, re.MULTILINE)

    assert sorted(documented) == sorted(f"{m.containing_service.name}.{m.name}" for m in methods)
    assert not re.search(r"StartMatchRequest|StageMatchRequest|PackedLog|table\.Attach", REFERENCE)
    assert len(set(anchors(REFERENCE))) == len(anchors(REFERENCE))


def test_comments_reach_the_reference():
    assert "| `barred_bid` | optional uint32 | Trick Call: the bid that the dealer" in REFERENCE
    assert "\n- ABORTED, STALE_TURN: " in REFERENCE
    assert "**Takes** a stream of `PlayRequest`" in REFERENCE


@pytest.mark.parametrize("page", ["api.md", "clients.md", "sdk.md"])
def test_every_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", (DOCS / page).read_text())
    assert links
    for path, anchor in set(links):
        target = DOCS / (path or page)
        assert target.exists(), path
        assert not anchor or anchor in anchors(target.read_text()), anchor


@pytest.mark.parametrize("proto", sorted((ROOT / "proto").rglob("*.proto")), ids=lambda p: p.stem)
def test_each_proto_names_its_package_for_every_language(proto):
    words = proto.parent.relative_to(ROOT / "proto").parts
    capitalized = [word.title() for word in words]

    assert dict(re.findall(r'^option (\w+) = "(.*)";', proto.read_text(), re.MULTILINE)) == {
        "csharp_namespace": ".".join(capitalized),
        "go_package": f"{'/'.join(words)};{words[1]}{words[2]}",
        "java_package": ".".join(words),
        "swift_prefix": "_".join(capitalized) + "_",
    }
