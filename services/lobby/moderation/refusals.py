"""The refusals that only moderators meet."""

from grpc import StatusCode

from trickhall.wire.refusal import Refusal


def already_decided(message: str) -> Refusal:
    return Refusal(StatusCode.ABORTED, "ALREADY_DECIDED", message)


def no_such_report(what: str) -> Refusal:
    message = f"there is no such {what} about that player"
    return Refusal(StatusCode.NOT_FOUND, "REPORT_NOT_FOUND", message)


def no_such_sanction() -> Refusal:
    return Refusal(StatusCode.NOT_FOUND, "SANCTION_NOT_FOUND", "there is no such sanction")


def service_off(service: str) -> Refusal:
    return Refusal(StatusCode.UNIMPLEMENTED, "SERVICE_OFF", f"this server runs without {service}")
