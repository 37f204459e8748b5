import os
import subprocess

import pytest

OPEN_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_mpi_yield_when_idle": "1",
}


@pytest.fixture
def banyan(tmp_path, monkeypatch):
    """Runs the built program in an empty directory, and checks its exit code."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))

    def run(*arguments, ranks=1, exit_code=0):
        launcher = [os.environ["BANYAN_MPIEXEC"], "-n", str(ranks)] if ranks > 1 else []
        command = [*launcher, os.environ["BANYAN_PROGRAM"], *arguments]
        done = subprocess.run(command, capture_output=True, text=True, env=os.environ | OPEN_MPI)
        assert done.returncode == exit_code, done.stderr
        assert "Warning" not in done.stderr and "Traceback" not in done.stderr
        return done.stderr if exit_code else done.stdout

    return run
