"""What the moderators have told a player, in words."""

from collections.abc import Callable, Iterator, Sequence

from google.protobuf.timestamp_pb2 import Timestamp

from trickhall.api.lobby.v1 import rulings_pb2 as pb
from trickhall.cli.players import names_of
from trickhall.cli.text import count_of, printable
from trickhall.client import Client
from trickhall.rules import Rules
from trickhall.wire.values import decode_game


async def described(client: Client, rulings: Sequence[pb.Ruling]) -> list[str]:
    """A line for each, oldest first."""
    reported = (each.report_upheld.player_id for each in rulings if each.HasField("report_upheld"))
    names = await names_of(client.connection, reported)

    def words(ruling: pb.Ruling) -> str:
        if ruling.HasField("sanction"):
            return _sanction(ruling.sanction)
        if ruling.HasField("correction"):
            return " ".join(_correction(ruling.correction))
        if ruling.HasField("report_upheld"):
            name = names[ruling.report_upheld.player_id]
            return f"We have acted on your report about {name}. Thank you."
        return "This needs a newer trickhall to be read."

    return [
        printable(f"From the moderators, {_moment(each.at)}. {words(each)}")
        for each in reversed(rulings)
    ]


async def tell(client: Client, unseen: Sequence[pb.Ruling], say: Callable[[str], object]) -> None:
    for line in await described(client, unseen):
        say(line)
    if unseen:
        await client.mark_rulings_seen(unseen)


def _sanction(sanction: pb.Sanction) -> str:
    term = f"until {_moment(sanction.until)}" if sanction.HasField("until") else "for good"
    title = {
        pb.SANCTION_KIND_MUTE: f"Muted {term}",
        pb.SANCTION_KIND_RENAME: "Name taken away",
        pb.SANCTION_KIND_BAN: f"Banned {term}",
        pb.SANCTION_KIND_VOID: f"{count_of(len(sanction.match_ids))} voided",
    }.get(sanction.kind, "Warning")
    if sanction.HasField("undone_at"):
        title, reason = f"Undone ({title})", sanction.undo_reason
    else:
        reason = sanction.reason
    return f"{title}: {reason}" if reason else f"{title}."


def _correction(correction: pb.Correction) -> Iterator[str]:
    matches = count_of(len(correction.match_ids))
    if correction.undone:
        yield f"The voiding of {matches} of yours was undone."
    else:
        yield f"We have voided {matches} of yours, in which someone played unfairly."
    for rating in correction.ratings:
        ladder = f"{Rules(decode_game(rating.game), rating.seats).terms.title} for {rating.seats}"
        after = rating.after if rating.HasField("after") else "none"
        yield f"Your rating in {ladder} goes from {rating.before} to {after}."


def _moment(at: Timestamp) -> str:
    return f"{at.ToDatetime():%Y-%m-%d %H:%M} UTC"
