"""Run this with protlag 0.1.0, in an empty folder, to store models of windows."""

import json
import pickle
import warnings
from pathlib import Path

import numpy as np
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import protlag
from protlag.sklearn import Encoder

PADDED = ["--MKVLAGH", "MKVXAGHWR", "TYPEACD--", "-HWRTYPE*", "ACDEFGHI*"]
PROTEIN = "MKVLAGHWRTYPEACDKK"

warnings.simplefilter("ignore")
cut = FunctionTransformer(protlag.windows, kw_args={"size": 5, "step": 4})
models = {
    "padded": (Encoder("ctd").fit(PADDED), PADDED),
    "short": (make_pipeline(cut, Encoder("moran:lag=6")).fit([PROTEIN]), [PROTEIN]),
    "mutants": (make_pipeline(FunctionTransformer(protlag.mutants), Encoder("aac")), "MK"),
}
numbers = {}
for name, (model, data) in models.items():
    values = model.fit(data).transform(data)
    numbers[name] = {"data": data, "values": np.nan_to_num(values, nan=-9).tolist()}
    Path(f"{name}.pickle").write_bytes(pickle.dumps(model))
Path("numbers.json").write_text(json.dumps(numbers))
Path("padded.fasta").write_text("".join(f">p{i}\n{text}\n" for i, text in enumerate(PADDED)))
protlag.encode_file("padded.fasta", "padded.npy", "ctd")
