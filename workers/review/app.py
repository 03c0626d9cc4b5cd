"""The page's routes. Every change is a form that is posted and answered with a redirect."""

from hmac import compare_digest
from typing import cast, get_args
from urllib.parse import quote, unquote, urlencode

from flask import Flask, Response, abort, g, redirect, render_template, request
from flask.typing import ResponseReturnValue

from matching import ShelfmatchError
from matching.messages import event_key, parse_event_key
from matching.verdicts import AUDIT_DAYS, Filters, Kind, ListingKey
from workers.review.backlog import Case
from workers.review.cards import sheet_of
from workers.review.desk import Desk, Overtaken
from workers.review.guards import HEADERS, Access
from workers.review.sittings import Notice, Sitting
from workers.verdicts.wording import describe

MAX_REQUEST_BYTES = 100_000
_VIEW = ("seller", "category", "audit")
"""The query's parameters that last from one listing to the next."""


def create_app(desk: Desk, access: Access) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(address=_address, describe=describe, audit_days=AUDIT_DAYS, quote=quote)
    app.jinja_env.filters["key_text"] = _key_text

    @app.before_request
    def admit() -> Response | None:
        refusal = access.refusal(request)
        if refusal is None and request.endpoint in ("show", "act"):
            g.sitting = desk.sittings.resume(request.cookies.get(_cookie(), ""), access.name_of(request))
        return refusal

    @app.after_request
    def protect(reply: Response) -> Response:
        reply.headers.update(HEADERS)
        if "sitting" in g:
            reply.headers["Cache-Control"] = "no-store"
            reply.set_cookie(_cookie(), g.sitting.id, httponly=True, samesite="Lax")
        return reply

    @app.get("/")
    def show() -> str:
        return _page(desk, g.sitting)

    @app.post("/")
    def act() -> ResponseReturnValue:
        sitting: Sitting = g.sitting
        if not compare_digest(request.form.get("token", "").encode(), sitting.token.encode()):
            sitting.notice = Notice("problem", "Nothing was done, because that page had expired. Try again.")
            return _page(desk, sitting), 403
        key = _key(request.form.get("listing", ""))
        try:
            key = _act(desk, sitting, key)
        except Overtaken as problem:
            sitting.notice = Notice("problem", str(problem))
        except ShelfmatchError as problem:
            sitting.notice = Notice("problem", f"Not saved: {problem}.")
        return redirect(_address(listing=_key_text(key) if key else ""), 303)

    return app


def _act(desk: Desk, sitting: Sitting, key: ListingKey | None) -> ListingKey | None:
    """Returns the listing to show next, or None for the first of the queue."""
    action, _, product_id = request.form.get("action", "").partition(":")
    if action == "undo":
        return desk.undo(sitting) or key
    if action == "unskip":
        sitting.skipped.clear()
        return None
    if key is None or action not in ("skip", *get_args(Kind)) or bool(product_id) != action.startswith("is"):
        abort(400)
    if (case := desk.backlog.case(key)) is None:
        raise Overtaken("Nothing was done: that listing is no longer in the queue.")
    if action == "skip":
        desk.skip(sitting, key)
        return None
    seen = request.form.get("seen", "")
    return None if desk.decide(sitting, case, seen, cast(Kind, action), unquote(product_id) or None) else key


def _page(desk: Desk, sitting: Sitting) -> str:
    filters = Filters(request.args.get("seller", ""), request.args.get("category", ""))
    audit_only = bool(request.args.get("audit"))
    case, query = _asked_for(desk, sitting), request.args.get("q", "").strip()
    if case is None:
        case, query = desk.next_case(sitting, filters, audit_only=audit_only), ""
    notice, sitting.notice = sitting.notice, None
    return render_template(
        "page.html",
        desk=desk,
        sitting=sitting,
        notice=notice,
        filters=filters,
        audit_only=audit_only,
        query=query,
        sheet=case and sheet_of(desk, case, query),
        also_looking=case and desk.sittings.held_by_others(sitting).get(case.key),
        summary=desk.backlog.summary(filters),
        estimate=desk.backlog.estimate(),
    )


def _asked_for(desk: Desk, sitting: Sitting) -> Case | None:
    if (key := _key(request.args.get("listing", ""))) is None:
        return None
    case = desk.backlog.case(key)
    if case is None or case.event.reason == "withdrawn":
        sitting.notice = sitting.notice or Notice("problem", "That listing is no longer in the queue.")
        return None
    sitting.show(key)
    return case


def _address(**changes: str) -> str:
    """Relative, so that it holds behind a proxy."""
    parameters = {name: request.args.get(name, "") for name in _VIEW} | changes
    query = urlencode({name: value for name, value in parameters.items() if value})
    return f"./?{query}" if query else "./"


def _key_text(key: ListingKey) -> str:
    """Escaped, since a form would change the line ends in an id."""
    return quote(event_key(*key))


def _key(text: str) -> ListingKey | None:
    return parse_event_key(unquote(text).encode())


def _cookie() -> str:
    # Browsers share cookies between the ports of a host.
    return f"shelfmatch-{request.environ['SERVER_PORT']}"
