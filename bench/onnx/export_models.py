#!/usr/bin/env python3
"""Exports torchvision's classifiers with seeded weights, and ONNX Runtime's outputs for them.

Usage: export_models.py "$CLARET_TEST_DATA/models" resnet50 mobilenet_v2
"""

import sys
from pathlib import Path

import onnxruntime
import torch
import torchvision

import onnx


def export(name: str, folder: Path) -> None:
    torch.manual_seed(1)
    image = torch.randn(1, 3, 224, 224)
    net = torchvision.models.get_model(name)
    # Without statistics from data, the activations of an untrained network vanish or explode.
    for layer in net.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = 1.0
            torch.nn.init.uniform_(layer.weight, 0.2, 0.6)
            torch.nn.init.uniform_(layer.bias, 0.0, 0.5)
    with torch.no_grad():
        net(torch.randn(2, 3, 224, 224))

    tests = folder / "test_data_set_0"
    tests.mkdir(parents=True, exist_ok=True)
    path = folder / "model.onnx"
    torch.onnx.export(net.eval(), image, path, input_names=["x"], opset_version=17, dynamo=False)
    (output,) = onnxruntime.InferenceSession(path).run(None, {"x": image.numpy()})
    onnx.save_tensor(onnx.numpy_helper.from_array(image.numpy()), tests / "input_0.pb")
    onnx.save_tensor(onnx.numpy_helper.from_array(output), tests / "output_0.pb")


if __name__ == "__main__":
    for model in sys.argv[2:]:
        export(model, Path(sys.argv[1]) / model)
