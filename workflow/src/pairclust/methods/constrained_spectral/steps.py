"""The parts of the method that the benchmark leaves out in turn."""

from dataclasses import dataclass, field


def _step(about: str) -> bool:
    return field(default=True, metadata={"about": about})


@dataclass(frozen=True)
class Steps:
    spaces: bool = _step("more than one way to measure distances")
    spectral: bool = _step("first partitions from the eigenvectors")
    tree: bool = _step("first partitions from the tree of merges")
    compact: bool = _step("first partitions from k-means")
    steering: bool = _step("pairs in the first partitions")
    gaussians: bool = _step("the Gaussian voters")
    own_shapes: bool = _step("those of them with a covariance for each cluster")
    weighing: bool = _step("weighing the voters by the pairs")
    kernel: bool = _step("a kernel regression's opinion, given labelled rows")
    structure: bool = _step("judging partitions by their cut, balance and consensus")
