"""The process behind the command `six6`."""

import gc
import os


def main() -> None:
    # pydantic would read the metadata of every installed package, to look for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # Most of an idle run is imports, which leave no garbage. Nor is there a point in collecting on the way out.
    gc.disable()
    from six6_bot import cli

    gc.freeze()
    gc.set_threshold(100_000, 20, 100)
    gc.enable()
    try:
        cli.main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
