"""Common OpenCV operations on the GPU, each compared with the CPU's result."""

import os
import sys

# OpenCV answers from the CPU when a kernel fails, unless it is told to raise.
os.environ["OPENCV_OPENCL_RAISE_ERROR"] = "1"
os.environ["OPENCV_OPENCL_FORCE"] = "1"

import cv2
import numpy as np

random = np.random.default_rng(1)
colour = cv2.GaussianBlur(random.integers(0, 256, (96, 128, 3), np.uint8), (5, 5), 0)
colour = cv2.normalize(colour, None, 0, 255, cv2.NORM_MINMAX)
grey = cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)
floats = grey[:64, :64].astype(np.float32) / 255
rotation = cv2.getRotationMatrix2D((64, 48), 20, 0.9)

# Name, input, operation, and the mean difference that is allowed.
operations = [
    ("cvtColor HSV", colour, lambda m: cv2.cvtColor(m, cv2.COLOR_BGR2HSV), 0.05),
    ("cvtColor Lab", colour, lambda m: cv2.cvtColor(m, cv2.COLOR_BGR2Lab), 0.5),
    ("GaussianBlur", grey, lambda m: cv2.GaussianBlur(m, (7, 7), 1.5), 0.5),
    ("blur", grey, lambda m: cv2.blur(m, (3, 3)), 0.5),
    ("medianBlur", grey, lambda m: cv2.medianBlur(m, 5), 0),
    ("bilateralFilter", grey, lambda m: cv2.bilateralFilter(m, 5, 30, 3), 0.5),
    ("Sobel", grey, lambda m: cv2.Sobel(m, cv2.CV_32F, 1, 0), 0.001),
    ("Canny", grey, lambda m: cv2.Canny(m, 60, 120), 0.5),
    ("morphologyEx", grey, lambda m: cv2.morphologyEx(m, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8)), 0),
    ("resize", colour, lambda m: cv2.resize(m, (200, 150), interpolation=cv2.INTER_CUBIC), 0.5),
    ("warpAffine", grey, lambda m: cv2.warpAffine(m, rotation, (128, 96)), 0.5),
    ("pyrDown", colour, cv2.pyrDown, 0.5),
    ("equalizeHist", grey, cv2.equalizeHist, 0.5),
    ("CLAHE", grey, lambda m: cv2.createCLAHE().apply(m), 0.5),
    ("integral", grey, cv2.integral, 0),
    ("cornerHarris", floats, lambda m: cv2.cornerHarris(m, 3, 3, 0.04), 1e-6),
    ("matchTemplate", floats, lambda m: cv2.matchTemplate(m, floats[8:16, 8:16], cv2.TM_CCORR_NORMED), 1e-4),
    ("dft", floats, lambda m: cv2.dft(m, flags=cv2.DFT_COMPLEX_OUTPUT), 1e-3),
    ("gemm", floats, lambda m: cv2.gemm(m, m, 1, None, 0), 1e-4),
    ("exp", floats, cv2.exp, 1e-5),
    ("transpose", colour, cv2.transpose, 0),
    ("minMaxLoc", floats, lambda m: cv2.minMaxLoc(m)[:2], 0),
    ("meanStdDev", grey, lambda m: cv2.meanStdDev(m, mask=m)[1], 1e-3),
]


def main() -> int:
    assert cv2.ocl.haveOpenCL() and cv2.ocl.useOpenCL(), "OpenCV found no OpenCL device"
    failures = 0
    for name, image, operation, allowed in operations:
        result = operation(cv2.UMat(image))
        result = result.get() if isinstance(result, cv2.UMat) else result
        cv2.ocl.setUseOpenCL(False)
        difference = np.abs(np.array(result, float) - np.array(operation(image), float)).mean()
        cv2.ocl.setUseOpenCL(True)
        if not difference <= allowed:
            failures += 1
            print(f"{name} differs from the CPU by {difference}")
    print(f"{len(operations) - failures} of {len(operations)} operations agree")
    return failures


if __name__ == "__main__":
    sys.exit(main())
