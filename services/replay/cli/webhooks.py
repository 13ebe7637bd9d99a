"""`trickhall admin webhooks`."""

import argparse
import sys
from typing import TYPE_CHECKING

from trickhall.api.replay.v1 import webhooks_pb2 as pb
from trickhall.api.replay.v1.webhooks_pb2_grpc import WebhookAdminServiceStub
from trickhall.cli.admin import common
from trickhall.cli.options import as_id
from trickhall.cli.printing import as_dict, print_columns
from trickhall.cli.server import staff_connection
from trickhall.cli.text import print_json, printable
from trickhall.errors import TrickhallError
from trickhall.wire.paging import pages

from ..announcing.events import POSTED

if TYPE_CHECKING:
    from trickhall.api.replay.v1.webhooks_pb2_grpc import WebhookAdminServiceAsyncStub


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "With no option, the webhooks are listed. A WEBHOOK is its id or its URL."
    add = parser.add_mutually_exclusive_group().add_argument
    add("--add", metavar="URL", help="post to this address from now on, and print its secret")
    add("--remove", metavar="WEBHOOK")
    add("--failures", metavar="WEBHOOK", help="list the messages that have not got through")
    add(
        "--resend",
        nargs="+",
        metavar=("WEBHOOK", "MESSAGE_ID"),
        help="try those messages again now, or all that have failed",
    )
    parser.add_argument(
        "--events", nargs="+", type=str.lower, choices=POSTED, help="with --add (default: all)"
    )
    common.add_report_arguments(parser)


async def run(args: argparse.Namespace) -> None:
    if args.events and args.add is None:
        raise TrickhallError("--events goes with --add, which also changes a webhook's events")
    async with staff_connection(args) as connection:
        admin = WebhookAdminServiceStub(connection.channel)
        if args.add is not None:
            request = pb.AddWebhookRequest(url=printable(args.add), events=args.events)
            _show_added(await admin.AddWebhook(request), as_json=args.json)
        elif args.remove is not None:
            webhook_id = await _id_of(admin, args.remove)
            await admin.RemoveWebhook(pb.RemoveWebhookRequest(webhook_id=webhook_id))
            print(f"Removed the webhook {webhook_id}.")
        elif args.failures is not None:
            await _list_failures(admin, await _id_of(admin, args.failures), as_json=args.json)
        elif args.resend:
            webhook, *messages = map(printable, args.resend)
            again = pb.ResendRequest(webhook_id=await _id_of(admin, webhook), message_ids=messages)
            print(f"Messages to be sent again: {(await admin.Resend(again)).messages:,}")
        else:
            await _list(admin, as_json=args.json)


def _show_added(added: pb.AddWebhookResponse, *, as_json: bool) -> None:
    if as_json:
        print_json(as_dict(added))
    else:
        print(f"The webhook {added.webhook.webhook_id} gets {', '.join(added.webhook.events)}.")
        print(f"Its secret is {added.secret}")


async def _id_of(admin: "WebhookAdminServiceAsyncStub", text: str) -> str:
    for webhook in (await admin.ListWebhooks(pb.ListWebhooksRequest())).webhooks:
        if as_id(text) == webhook.webhook_id or text.strip().rstrip("/") == webhook.url.rstrip("/"):
            return webhook.webhook_id
    raise TrickhallError(f"there is no webhook {printable(text)}")


async def _list(admin: "WebhookAdminServiceAsyncStub", *, as_json: bool) -> None:
    webhooks = (await admin.ListWebhooks(pb.ListWebhooksRequest())).webhooks
    if as_json:
        for webhook in webhooks:
            print_json(as_dict(webhook))
    elif webhooks:
        rows = [(w.webhook_id, w.retrying, w.given_up, w.url, " ".join(w.events)) for w in webhooks]
        print_columns([("Webhook", "Retrying", "Given up", "URL", "Events"), *rows])
    else:
        print("There is no webhook.", file=sys.stderr)


async def _list_failures(
    admin: "WebhookAdminServiceAsyncStub", webhook_id: str, *, as_json: bool
) -> None:
    listed = pages(admin.ListFailures, pb.ListFailuresRequest(webhook_id=webhook_id))
    failures = [failure async for page in listed for failure in page.failures]
    if as_json:
        for failure in failures:
            print_json(as_dict(failure))
    elif failures:
        heading = ("Message", "Attempts", "Failed (UTC)", "Next try", "Cause")
        print_columns([heading, *map(_row, failures)])
    else:
        print("Nothing has failed.", file=sys.stderr)


def _row(failure: pb.Failure) -> tuple[object, ...]:
    retry = common.moment(failure.retry_at) if failure.HasField("retry_at") else "given up"
    failed = common.moment(failure.failed_at)
    return failure.message_id, failure.attempts, failed, retry, failure.cause
