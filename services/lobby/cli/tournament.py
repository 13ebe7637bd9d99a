"""`trickhall tournament`."""

import argparse
from collections.abc import Awaitable, Callable
from functools import partial

from trickhall.api.lobby.v1.tournament_pb2 import (
    ENTRY_STATE_CHECKED_IN,
    ListTournamentsRequest,
)
from trickhall.cli import tournament_words as words
from trickhall.cli.login import signed_in
from trickhall.cli.options import number
from trickhall.cli.players import find_player, names_of
from trickhall.cli.printing import as_dict
from trickhall.cli.text import print_json, printable
from trickhall.client import Client, Tournament

from .actions import Actions
from .tournament_plan import add_plan_arguments, chosen_plan


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "`trickhall play --tournament CODE` enters one, and plays its rounds."
    actions = Actions(parser, _list)
    actions.add("list", _list, "list your tournaments, and the public ones")
    new = actions.add("new", _new, "make a tournament, and get a code for its players")
    new.add_argument("--public", action="store_true", help="list it for everyone")
    add_plan_arguments(new)

    def add(
        name: str,
        act: Callable[[Client, Tournament, argparse.Namespace], Awaitable[None]],
        summary: str,
    ) -> argparse.ArgumentParser:
        action = actions.add(name, partial(_on_tournament, act), summary)
        action.add_argument("code", type=printable, help="its code or link")
        return action

    show = add("show", _show, "show the entrants or the standings")
    show.add_argument("--from", dest="first", type=number(int, 1, 10**6), default=1, metavar="N")
    show.add_argument("--json", action="store_true", help="print one JSON line")
    enter = add("enter", _enter, "enter, or check in once that has opened")
    enter.add_argument("--partner", type=printable, metavar="NAME", help="who must name you too")
    add("withdraw", _withdraw, "leave the tournament, and any match of it")
    add("start", _start, "for the organiser: begin now")
    remove = add("remove", _remove, "for the organiser: remove a player for good")
    remove.add_argument("name", nargs="+", type=printable, help="a name or a player id")
    add("cancel", _cancel, "for the organiser: stop it and its matches")


async def run(args: argparse.Namespace) -> None:
    await args.action(args)


async def _list(args: argparse.Namespace) -> None:
    async with signed_in(args) as client:
        found = await client.tournaments.ListTournaments(ListTournamentsRequest())
    sections = {"Yours": found.own, "Open to all": found.open, "Finished": found.finished}
    if not any(sections.values()):
        print("No tournament is planned: `trickhall tournament new` makes one.")
    for title, headings in sections.items():
        if headings:
            print(title, *(f"  {line}" for h in headings for line in words.summary(h)), sep="\n")


async def _new(args: argparse.Namespace) -> None:
    plan = chosen_plan(args, public=args.public, zone=None)
    async with signed_in(args) as client:
        heading = (await (await client.create_tournament(plan)).get()).heading
    print(*words.summary(heading), sep="\n")
    print(f"To play in it: trickhall play --tournament {heading.code}")
    print(f"In a browser, type {heading.code} under Tournaments.")


async def _on_tournament(
    act: Callable[[Client, Tournament, argparse.Namespace], Awaitable[None]],
    args: argparse.Namespace,
) -> None:
    async with signed_in(args) as client:
        await act(client, client.tournament(args.code), args)


async def _show(client: Client, tournament: Tournament, args: argparse.Namespace) -> None:
    news = await tournament.get(offset=args.first - 1)
    if args.json:
        news.assignment.ticket = ""
        if not news.assignment.match_id:
            news.ClearField("assignment")
        print_json(as_dict(news))
        return
    names = await names_of(client.connection, words.players_in(news))
    lines = [*words.summary(news.heading), "", *words.standings(news, names)]
    if (shown := args.first - 1 + len(news.standings)) < news.sides:
        lines.append(f"There are {news.sides} in all: --from {shown + 1} shows the next.")
    print(*lines, *words.podium(news, names), sep="\n")


async def _enter(client: Client, tournament: Tournament, args: argparse.Namespace) -> None:
    partner = args.partner and await find_player(client.connection, args.partner)
    await tournament.enter(partner and partner.player_id)
    news = await tournament.get()
    done = "checked in for" if news.entry == ENTRY_STATE_CHECKED_IN else "entered"
    print(f"You have {done} {words.name_of(news.heading)}: {words.state_of(news.heading)}.")
    if partner and len(news.own.entrants) < 2:
        print(f"{printable(partner.name)} has yet to name you as their partner.")
    print(f"Be in `trickhall play --tournament {news.heading.code}` when it begins.")


async def _withdraw(_client: Client, tournament: Tournament, _: argparse.Namespace) -> None:
    await tournament.withdraw()
    print("You have withdrawn.")


async def _start(_client: Client, tournament: Tournament, _: argparse.Namespace) -> None:
    await tournament.start()
    print("The tournament has begun.")


async def _remove(client: Client, tournament: Tournament, args: argparse.Namespace) -> None:
    profile = await find_player(client.connection, " ".join(args.name))
    await tournament.remove(profile.player_id)
    print(f"Removed {printable(profile.name)}.")


async def _cancel(_client: Client, tournament: Tournament, _: argparse.Namespace) -> None:
    await tournament.cancel()
    print("The tournament is cancelled.")
