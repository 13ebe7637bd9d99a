"""`trickhall challenge`."""

import argparse

from trickhall.api.game.v1.match_pb2 import MODE_SOLO
from trickhall.api.lobby.v1.challenge_pb2 import ListChallengesRequest
from trickhall.api.replay.v1.replay_pb2 import ListMatchesRequest, MatchFilter
from trickhall.cli import challenge_words as words
from trickhall.cli.login import signed_in
from trickhall.cli.text import printable
from trickhall.client import Client
from trickhall.errors import TrickhallError

from .actions import Actions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "`trickhall play --challenge CODE` takes one up."
    actions = Actions(parser, _list)
    actions.add("list", _list, "list the challenges that you have sent or taken up")
    send = actions.add("send", _send, "get a link with which a friend plays a match's cards")
    send.add_argument("match", nargs="?", help="its id (default: your last match against bots)")
    show = actions.add("show", _show, "show the matches side by side")
    show.add_argument("code", nargs="+", help="the challenge's code or link")


async def run(args: argparse.Namespace) -> None:
    await args.action(args)


async def _list(args: argparse.Namespace) -> None:
    async with signed_in(args) as client:
        challenges = (await client.challenges.ListChallenges(ListChallengesRequest())).challenges
        names = await words.names_in(client, *challenges)
    if not challenges:
        print(
            "No challenges yet: after a match against bots, `trickhall challenge send` makes one."
        )
    for challenge in challenges:
        verdicts = [words.verdict(challenge, each, names) for each in challenge.tries]
        print(printable(words.heading(challenge, names)))
        print(printable("  " + (" ".join(verdicts) or "Nobody has played it yet.")))


async def _send(args: argparse.Namespace) -> None:
    async with signed_in(args) as client:
        challenge = await client.send_challenge((args.match or await _last_match(client)).strip())
        print(*map(printable, await words.invitation(client, challenge)), sep="\n")


async def _last_match(client: Client) -> str:
    wanted = MatchFilter(player_id=client.player_id, mode=MODE_SOLO)
    for match in (await client.replay.ListMatches(ListMatchesRequest(filter=wanted))).matches:
        if match.summary.places and not match.summary.setup.HasField("contest"):
            return match.summary.setup.match_id
    raise TrickhallError("you have no finished match against bots: `trickhall play` starts one")


async def _show(args: argparse.Namespace) -> None:
    async with signed_in(args) as client:
        challenge = await client.get_challenge(" ".join(args.code))
        names = await words.names_in(client, challenge)
        lines = [words.heading(challenge, names)]
        for tried in challenge.tries:
            if tried.HasField("summary"):
                both = (each.summary.setup.match_id for each in (challenge.sent, tried))
                lines += ["", *words.side_by_side(challenge, tried, names)]
                lines += [f"trickhall replay show {match_id}" for match_id in both]
            else:
                lines += ["", words.verdict(challenge, tried, names)]
        if challenge.sender_id == client.player_id:
            lines += ["", *await words.invitation(client, challenge)]
        elif not challenge.HasField("sent"):
            lines += [f"`trickhall play --challenge {challenge.code}` plays the same cards."]
    print(*map(printable, lines), sep="\n")
