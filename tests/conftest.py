import pytest


@pytest.fixture(autouse=True, scope="session")
def _store_of_its_own(tmp_path_factory):
    """No test reads or fills the user's store, and `auto` practises only where a test asks it to."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SIMLAB_STORE", str(tmp_path_factory.mktemp("store")))
        patch.setenv("SIMLAB_PRACTICE", "0")
        yield
