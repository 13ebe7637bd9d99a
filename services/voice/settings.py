"""Voice's own settings."""

from pydantic import Field, SecretStr

from trickhall.runtime.settings import Settings

_ICE_URL = r"\s*(stuns?|turns?):[^\s,/]+\s*"


class VoiceSettings(Settings):
    turn_urls: str | None = Field(
        None,
        pattern=rf"^{_ICE_URL}(,{_ICE_URL})*$",
        description="The TURN servers as players reach them, such as `turn:turn.example.com:3478`; "
        "commas for several. Without one, only private tables have voice.",
    )
    turn_secret: SecretStr | None = Field(
        None, min_length=16, description="coturn's `static-auth-secret`."
    )
    chat_keep_hours: float = Field(24, gt=0, le=24 * 365, description="How long chat is kept.")
    report_keep_days: float = Field(
        90, gt=0, le=3650, description="How long a report and its messages are kept."
    )
    call_grace_seconds: float = Field(
        15, ge=1, le=60, description="How long a disconnected player keeps their place in a call."
    )
