import numpy as np
import pytest


class Arrays:
    """Moves NumPy arrays to one framework and device, and answers back."""

    def __init__(self, name):
        self.name = name
        self.is_torch = name.startswith("torch")
        self.device = "cpu" if name in ("numpy", "torch_cpu") else "cuda:0"
        self.framework = pytest.importorskip(name.partition("_")[0])
        if self.device != "cpu" and not self.framework.cuda.is_available():
            pytest.skip(f"{name} finds no GPU")

    def __call__(self, array):
        if self.is_torch:
            return self.framework.from_numpy(np.array(array)).to(self.device)
        return self.framework.array(array)

    def back(self, array):
        """Also asserts that the answer is of this kind, and on this device."""
        if self.is_torch:
            assert isinstance(array, self.framework.Tensor)
            assert str(array.device) == self.device
            return array.cpu().numpy()
        assert isinstance(array, self.framework.ndarray)
        return array if self.name == "numpy" else array.get()

    def assert_equal(self, found, expected):
        np.testing.assert_array_equal(self.back(found), expected, strict=True)


@pytest.fixture(params=["numpy", "torch_cpu", "torch_cuda", "cupy"])
def on(request):
    return Arrays(request.param)


@pytest.fixture(params=["torch_cuda", "cupy"])
def on_gpu(request):
    return Arrays(request.param)


@pytest.fixture
def torch():
    return Arrays("torch_cuda").framework


@pytest.fixture
def random():
    return np.random.default_rng(1)


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("PEAKLINE_TUNING", "off")
    monkeypatch.setenv("PEAKLINE_STORE", str(tmp_path / "store.db"))
    return tmp_path / "store.db"
