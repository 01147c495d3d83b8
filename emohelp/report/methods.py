"""The methods paragraph of a report, and its references."""

from collections.abc import Mapping
from importlib.metadata import PackageNotFoundError, version
from platform import python_version

from emohelp.corpora import CORPORA
from emohelp.evaluation.ratings import Ratings
from emohelp.evaluation.result import Result
from emohelp.report.text import cautions, conditions, system_name

# A work is listed if the paragraph names it.
_WORKS = {
    "Eyben et al., 2010": "F. Eyben, M. Wöllmer and B. Schuller. openSMILE: the Munich versatile and "
    "fast open-source audio feature extractor. ACM Multimedia, 2010.",
    "Holm, 1979": "S. Holm. A simple sequentially rejective multiple test procedure. Scandinavian "
    "Journal of Statistics 6, 1979.",
    "Kalinli, 2016": "O. Kalinli. Analysis of multi-lingual emotion recognition using auditory "
    "attention features. Interspeech, 2016.",
    "Lin, 1989": "L. I. Lin. A concordance correlation coefficient to evaluate reproducibility. "
    "Biometrics 45, 1989.",
    "Pedregosa et al., 2011": "F. Pedregosa and others. Scikit-learn: machine learning in Python. "
    "Journal of Machine Learning Research 12, 2011.",
    "Polzehl et al., 2010": "T. Polzehl, F. Metze and A. Schmitt. Linguistic and prosodic emotion "
    "recognition. 2010.",
    "Radford et al., 2023": "A. Radford and others. Robust speech recognition via large-scale weak "
    "supervision. ICML, 2023.",
    "Seamless Communication, 2023": "Seamless Communication and others. Seamless: multilingual "
    "expressive and streaming speech translation. arXiv:2312.05187, 2023.",
}
_SYSTEMS = {
    "gist": "auditory attention features, PCA and a neural network (Kalinli, 2016)",
    "prosody": "statistics of acoustic contours and a linear model (Polzehl et al., 2010)",
    "salience": "the emotional salience of the words (Polzehl et al., 2010)",
    "fusion": "the acoustic and the word systems together (Polzehl et al., 2010)",
    "compare": "openSMILE's ComParE features (Eyben et al., 2010) and a linear model",
    "light": "prosodic, voice quality and auditory features and a linear model",
    "standard": "a frozen Whisper encoder (Radford et al., 2023) and a linear model",
    "large": "a frozen w2v-BERT 2.0 encoder (Seamless Communication, 2023) and a linear model",
    "encoder": "a frozen pretrained speech encoder and a linear model",
}
_ENCODERS = {"whisper": "Radford et al., 2023", "w2v-bert": "Seamless Communication, 2023"}
_LIBRARIES = {
    "compare": ["opensmile"],
    "standard": ["onnxruntime"],
    "large": ["onnxruntime"],
    "encoder": ["torch", "transformers"],
}


def methods(results: Mapping[str, Result]) -> tuple[str, list[str]]:
    """A paragraph on how these systems were evaluated, and the works that it cites."""
    first = next(iter(results.values()))
    sentences = [
        *(_system(name, result) for name, result in results.items()),
        _protocol(first),
        *cautions(first),
        f"{first.target} was scored by the concordance correlation (CCC; Lin, 1989)."
        if isinstance(first, Ratings)
        else "We report accuracy, the unweighted average recall (UAR) and the mean F-measure (f1).",
        "Scores are over all test clips together. Their 95 % intervals come from a jackknife over "
        "speakers with Student's t on the logit scale, with a floor set by the number of clips; they "
        "do not include the variation between training sets.",
    ]
    if len(results) > 1:
        sentences.append(
            "Systems were compared on the same clips by a jackknife of their difference over "
            "speakers, with p-values corrected for the number of pairs (Holm, 1979)."
        )
    systems = [system_name(result) for result in results.values()]
    extras = [library for system in systems for library in _LIBRARIES.get(system, [])]
    versions = _versions(["emohelp", "numpy", "scipy", *extras, "scikit-learn"])
    sentences.append(f"We used Python {python_version()}, {versions} (Pedregosa et al., 2011).")
    paragraph = " ".join(sentences)
    used = [CORPORA[name] for name in first.predictions.get("corpus", []) if name in CORPORA]
    corpora = dict.fromkeys(f"{corpus.label}: {corpus.citation}." for corpus in used)
    return paragraph, [*(work for key, work in _WORKS.items() if key in paragraph), *corpora]


def _system(name: str, result: Result) -> str:
    system, model = (str(result.condition.get(key) or "") for key in ("system", "model"))
    if model and not system:
        kind = f" It uses {_SYSTEMS[name]}." if name in _SYSTEMS else ""
        return f"The model {name} was scored as it is, with no further training.{kind}"
    if system not in _SYSTEMS:
        return f"We evaluated {name}."
    cited = "".join(f" ({work})" for key, work in _ENCODERS.items() if key in model.lower())
    encoder = f" The encoder was {model}{cited}." if model and system == "encoder" else ""
    return f"The system {system} uses {_SYSTEMS[system]}.{encoder}"


def _protocol(result: Result) -> str:
    rows, facts = result.predictions, result.condition
    sentence = f"We tested on {len(rows)} clips of {result.speakers} speakers"
    if "fold" in rows and rows.fold.nunique() > 1:
        sentence += f", in {rows.fold.nunique()} folds"
    if facts.get("system") and facts.get("grouped") is not False:
        sentence += ", with no speaker in both training and test"
    sentence += "."
    if phrases := conditions(result):
        sentence += f" Conditions: {'; '.join(phrases)}."
    if result.skipped:
        sentence += f" Unusable clips were left out ({len(result.skipped)})."
    return sentence


def _versions(libraries: list[str]) -> str:
    found = []
    for name in dict.fromkeys(libraries):
        try:
            found.append(f"{name} {version(name)}")
        except PackageNotFoundError:
            continue
    return ", ".join(found)
