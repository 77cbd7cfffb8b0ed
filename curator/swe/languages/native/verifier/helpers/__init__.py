"""Files that the test command finds in $HELPERS."""
