"""Where `banyan report` enters the copy of this package that the program carries."""

import os
import sys

SYSTEM_PYTHON = "/usr/bin/python3"

try:
    from banyan_analysis.cli import main
except ImportError as error:
    # A virtual environment on the PATH hides the distribution's packages.
    if "BANYAN_PYTHON" not in os.environ and os.path.exists(SYSTEM_PYTHON):
        os.environ["BANYAN_PYTHON"] = SYSTEM_PYTHON
        os.execv(SYSTEM_PYTHON, [SYSTEM_PYTHON, *sys.argv])
    print(
        f"banyan: {sys.executable} cannot write a report: {error}\n"
        "  Install h5py, Jinja2, Matplotlib and pandas, or set BANYAN_PYTHON to a Python that has"
        " them.",
        file=sys.stderr,
    )
    sys.exit(3)

sys.exit(main())
