"""Usage: through_pycocotools.py FOLDER. Checks its coco.json against the views' own ids; prints what it found."""

import contextlib
import json
import sys
from pathlib import Path

import numpy as np
from PIL import Image
from pycocotools import mask as masks
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

folder = Path(sys.argv[1])
with contextlib.redirect_stdout(sys.stderr):
    coco = COCO(folder / "coco.json")
    for image in coco.imgs.values():
        picture = folder / image["file_name"]
        assert Image.open(picture).size == (image["width"], image["height"])
        ids, classes = (np.array(Image.open(picture.with_suffix(f".{kind}-ids.png"))) for kind in ("instance", "class"))
        annotations = coco.imgToAnns[image["id"]]
        assert {one["instance_id"] for one in annotations} == set(ids.ravel()) - {0}
        for one in annotations:
            mask = coco.annToMask(one)
            np.testing.assert_array_equal(mask, ids == one["instance_id"])
            assert set(classes[mask > 0]) == {one["category_id"]}
            assert masks.encode(np.asfortranarray(mask))["counts"].decode() == one["segmentation"]["counts"]
            assert (masks.area(one["segmentation"]), list(masks.toBbox(one["segmentation"]))) == (
                one["area"],
                one["bbox"],
            )
            assert (masks.decode(one["amodal_segmentation"]) >= mask).all()
    guesses = [
        {key: one[key] for key in ("image_id", "category_id", "segmentation")} | {"score": 1}
        for one in coco.anns.values()
    ]
    evaluation = COCOeval(coco, coco.loadRes(guesses))
    evaluation.evaluate()
    evaluation.accumulate()
    evaluation.summarize()
    assert evaluation.stats[0] > 0.999
print(json.dumps([len(coco.imgs), len(coco.anns), [[one["id"], one["name"]] for one in coco.cats.values()]]))
