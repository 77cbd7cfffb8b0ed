from typing import Annotated

import typer


def sweep(
    everything: Annotated[
        bool, typer.Option("--all", help="Also clear those of running processes and other hosts.")
    ] = False,
) -> None:
    """Clear the Mattermost teams and tokens left by a killed run."""
    from curator.chat.workspaces.mattermost.admin import addresses
    from curator.chat.workspaces.mattermost.leftovers import sweep_server

    for address in addresses():
        teams, tokens, kept = sweep_server(address, everything=everything)
        note = f"; teams kept, as they may be in use: {kept} (--all clears them)" if kept else ""
        typer.echo(f"{address.url}: teams deleted: {teams}; tokens revoked: {tokens}{note}")
