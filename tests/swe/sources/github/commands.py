from typer.testing import CliRunner

from curator.cli import build_app


def curator(*arguments):
    """What the command printed. A `CuratorError` comes out as it is."""
    result = CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output
