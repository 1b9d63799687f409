"""The entry point of the `qspec` command."""

import gc


def start() -> None:
    # Start-up makes many objects and no garbage, so collecting less often is a free tenth of it.
    gc.set_threshold(200_000)
    from qspec.cli.app import main

    try:
        main()
    finally:
        gc.freeze()  # nor need the exit look through them all


if __name__ == "__main__":
    start()
