#!/usr/bin/env python3
"""Prints the seconds that ONNX Runtime takes for one run. Usage: peer.py MODEL_FOLDER THREADS"""

import statistics
import sys
import timeit
from pathlib import Path

import onnxruntime

import onnx

folder = Path(sys.argv[1])
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = int(sys.argv[2])
options.log_severity_level = 3
session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])
inputs = {
    port.name: onnx.numpy_helper.to_array(
        onnx.load_tensor(folder / f"test_data_set_0/input_{k}.pb")
    )
    for k, port in enumerate(session.get_inputs())
}
print(statistics.median(timeit.repeat(lambda: session.run(None, inputs), number=3, repeat=9)) / 3)
