"""A pytest plugin that writes each call that ran as Python, as pyxc's warnings name them."""

import os
import warnings


def pytest_warning_recorded(warning_message: warnings.WarningMessage) -> None:
    if warning_message.category.__name__ == "UncompiledKernelWarning":
        with open(os.environ["PACKAGES_GENERAL_PATH"], "a") as log:
            print(str(warning_message.message).partition(" runs as Python")[0], file=log)
