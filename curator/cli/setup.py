from typer import echo


def setup() -> None:
    """Check out each repository of meta_info.repos at its pinned commit, read-only."""
    from curator.config import load_config, project_folder
    from curator.swe.sources.checkouts import check_out

    pins = load_config().meta_info.repos
    if not pins:
        echo("Nothing to set up: config.yaml has no meta_info.repos.")
    for key, pin in pins.items():
        folder, saved_edits = check_out(project_folder(), key, pin)
        if saved_edits:
            echo(f"{folder}: local edits were overwritten, and are saved in {saved_edits}")
        echo(f"{folder}: at {pin.commit_id}, read-only")
