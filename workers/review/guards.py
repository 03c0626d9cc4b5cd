"""Who may reach the page, and what a browser may do with it."""

import ipaddress
import socket
from dataclasses import dataclass, field
from hmac import compare_digest
from urllib.parse import urlsplit

from flask import Request, Response

from matching import InputError, ShelfmatchError
from matching.verdicts.records import MAX_NAME

MIN_PASSWORD = 8
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}


@dataclass(frozen=True)
class Access:
    """With a password, reviewers sign in under names of their choice. Without one, all are `reviewer`."""

    host: str
    reviewer: str
    password: str | None = field(default=None, repr=False)
    other_names: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.password is None and (self.other_names or not _is_loopback(self.host)):
            raise InputError(
                "other machines could reach the page, so it needs a password; "
                "set SHELFMATCH_REVIEW_PASSWORD, or leave out --host and --allow-host"
            )
        if self.password is not None and len(self.password) < MIN_PASSWORD:
            raise InputError(f"the password is too short; give it {MIN_PASSWORD} characters or more")

    def listen(self, port: int) -> socket.socket:
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            return socket.create_server((self.host, port), family=family)
        except OSError as error:
            cause = (error.strerror or str(error)).partition(" (while")[0]
            raise ShelfmatchError(
                f"cannot listen on {self.host}:{port}: {cause}; choose another --port or --host"
            ) from None

    def refusal(self, request: Request) -> Response | None:
        """The reply to a request that must go no further."""
        if not self._is_own_name(request.host):
            return _refuse(400, "This page does not answer to that host name. Add it with --allow-host.")
        if request.method not in ("GET", "HEAD") and not _is_same_origin(request):
            return _refuse(403, "Another site sent this request, so nothing was done.")
        if self.password is not None and not self._is_signed_in(request, self.password):
            reply = _refuse(401, "Sign in with your own name and the page's password.")
            reply.headers["WWW-Authenticate"] = 'Basic realm="shelfmatch", charset="UTF-8"'
            return reply
        return None

    def name_of(self, request: Request) -> str:
        given = request.authorization if self.password else None
        return (given.username or "").strip()[:MAX_NAME] if given else self.reviewer

    def _is_signed_in(self, request: Request, password: str) -> bool:
        given = request.authorization
        if given is None or given.type != "basic" or not self.name_of(request):
            return False
        return compare_digest((given.password or "").encode(), password.encode(errors="replace"))

    def _is_own_name(self, host: str) -> bool:
        """Another site can point a name of its own at this address, and then read the page as its own."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        if name in ("localhost", *(own.lower() for own in (self.host, *self.other_names))) or _is_loopback(
            name
        ):
            return bool(name)
        return not _is_loopback(self.host) and (
            _address(name) is not None or name == socket.gethostname().lower()
        )


def _is_same_origin(request: Request) -> bool:
    """Browsers say where a request comes from. Forms also carry a token, for those that do not."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site == "same-origin"
    return request.origin is None or request.origin.partition("://")[2] == request.host


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def _refuse(status: int, text: str) -> Response:
    return Response(f"{text}\n", status, mimetype="text/plain")
