"""`python -m credflow.cli`, for where the `credflow` script is not on the path."""

from credflow.cli import main

main()
