#!/usr/bin/env python3
"""Writes the onnx package's node tests of opsets 18 to 25, for CLARET_ONNX_CASES.

Usage: newer_cases.py FOLDER

Cases past opset 21 are relabelled as 21: for the operators that claret has, those versions only
add element types.
"""

import sys
import warnings
from pathlib import Path

import numpy as np
from onnx.backend.test.case.node import collect_testcases

import onnx

warnings.simplefilter("ignore")
for case in collect_testcases(None):
    opset = case.model.opset_import[0]
    inputs, outputs = case.data_sets[0]
    dense = all(isinstance(x, (np.ndarray, np.generic)) for x in [*inputs, *outputs])
    if not 18 <= opset.version <= 25 or "expanded" in case.name or not dense:
        continue
    opset.version = min(opset.version, 21)
    folder = Path(sys.argv[1]) / case.name / "test_data_set_0"
    folder.mkdir(parents=True, exist_ok=True)
    onnx.save(case.model, folder.parent / "model.onnx")
    for kind, arrays in (("input", inputs), ("output", outputs)):
        for index, values in enumerate(arrays):
            tensor = onnx.numpy_helper.from_array(np.asarray(values))
            onnx.save_tensor(tensor, folder / f"{kind}_{index}.pb")
