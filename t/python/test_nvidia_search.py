"""Which of NVIDIA's libraries a bundled wheel chooses, on made-up installations."""

import sys

import pytest

from gpuarray import _nvidia

pytestmark = pytest.mark.once


def install(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()


@pytest.fixture
def chosen(tmp_path, monkeypatch):
    """The library of each name for a CUDA, given two folders on sys.path and CUDA_HOME."""

    def choose(major):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "path", [str(tmp_path / "first"), str(tmp_path / "second")])
            patch.delenv("CUDA_PREFIX", raising=False)
            patch.setenv("CUDA_HOME", str(tmp_path / "toolkit"))
            found = _nvidia.find_libraries(major, [str(tmp_path / "built")])
        return {name: str(path.relative_to(tmp_path)) for name, path in found.items()}

    return choose


def test_wheels_anywhere_on_the_path_come_before_the_toolkit(tmp_path, chosen):
    wheels = ["second/nvidia/cu13/lib/libcublas.so.13", "first/nvidia/nccl/lib/libnccl.so.2"]
    install(tmp_path, *wheels, "first/nvidia_nccl_cu13-2.28.dist-info/METADATA")
    install(tmp_path / "toolkit/lib64", "libnvrtc.so.13.0.88", "libnvrtc.so.13", "libcublas.so.13")
    nvrtc = "toolkit/lib64/libnvrtc.so.13"
    assert chosen("13") == {"cublas": wheels[0], "nccl": wheels[1], "nvrtc": nvrtc}


def test_cuda_12_has_a_folder_for_each_wheel(tmp_path, chosen):
    nvrtc = "first/nvidia/cuda_nvrtc/lib/libnvrtc.so.12"
    install(tmp_path, nvrtc, "first/nvidia_cuda_nvrtc_cu12-12.9.dist-info/METADATA")
    install(tmp_path, "built/libnvrtc.so.12")
    assert chosen("12") == {"nvrtc": nvrtc}


def test_wheels_and_toolkits_of_another_cuda_are_passed_over(tmp_path, chosen):
    install(tmp_path / "first", "nvidia/cudnn/lib/libcudnn.so.9", "nvidia_cudnn_cu12-9.dist-info/A")
    install(tmp_path / "toolkit/lib64", "libnvrtc.so.12", "libcudnn.so.9")
    install(tmp_path, "built/libnvrtc.so.13")
    assert chosen("13") == {"nvrtc": "built/libnvrtc.so.13"}
