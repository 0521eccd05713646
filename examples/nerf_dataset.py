#!/usr/bin/env python3
"""A folder of models to a NeRF data set. Usage: nerf_dataset.py MODELS OUTPUT [VIEWS]"""

import sys

import penumbra

manifest = penumbra.batch(
    sys.argv[1],
    sys.argv[2],
    normalize=True,
    views=int(sys.argv[3]) if len(sys.argv) > 3 else 100,
    view_pattern="sphere",
    resolution=(400, 400),
    no_background=True,
    contact_sheet=True,
)
for model in manifest["models"]:
    print(f"ns-train nerfacto --data {sys.argv[2]}/{model['folder']}")
