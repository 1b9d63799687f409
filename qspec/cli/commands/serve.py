from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from qspec.present.console import console
from qspec.web.limits import Allowance


def command(
    folder: Annotated[
        Path, Argument(exists=True, file_okay=False, help="Offer the specs under this folder too.")
    ] = Path(),
    *,
    host: Annotated[str, Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8642,
    browser: Annotated[bool, Option(help="Open the page in a browser.")] = True,
    time_limit: Annotated[
        float, Option(min=0.1, metavar="SECONDS", help="End a run that takes longer.")
    ] = Allowance.run_seconds,
    memory_limit: Annotated[
        int, Option(min=1, metavar="MB", help="End a run that needs more.")
    ] = Allowance.megabytes,
) -> None:
    """Open the studio: play minesweeper, write and run specs, and beat the referee."""
    import ipaddress
    import secrets
    import threading
    import webbrowser

    from qspec.web import server

    with server.listen(host, port) as listener:
        is_private = ipaddress.ip_address(listener.getsockname()[0]).is_loopback
        token = secrets.token_urlsafe(24) if is_private else None
        address = server.address(listener, token)
        print(f"The studio is at {address}  (Ctrl-C stops it)", flush=True)
        if not is_private:
            console(stderr=True).print(
                "warning: anyone who reaches this machine can read the specs and start runs, "
                "so saving is off"
            )
        if browser:  # some browsers return only when they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        allowance = Allowance(run_seconds=time_limit, megabytes=memory_limit)
        server.serve(listener, folder, host=host, allowance=allowance, token=token)
