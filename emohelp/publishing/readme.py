"""Fill the README's block of figures from the stored results."""

import re

from emohelp.environment import BUNDLE
from emohelp.storage import replacing
from emohelp.study import claims, findings, kalinli, polzehl

README = BUNDLE / "README.md"
_BLOCK = re.compile(r"(?<=<!-- figures -->\n).*?(?=<!-- /figures -->)", re.DOTALL)


def figures() -> str:
    """The headline results as Markdown."""
    scores = findings.shipped_models()
    means = scores.groupby(level=0, sort=False).mean()[list(findings.CHANNELS)]
    lines = [
        f"| Shipped model, mean UAR (%) on {len(scores.index.unique(1))} unheard corpora "
        "| As recorded | Simulated everyday channel |",
        "|---|---|---|",
        *(f"| `{model}` | {a:.1f} | {b:.1f} |" for model, a, b in means.itertuples()),
        "",
        "| Kalinli's model, accuracy (%) | Ours (95 % interval) | The paper's |",
        "|---|---|---|",
        *(
            f"| {name} | {row.ours:.1f} ({row.low:.1f}–{row.high:.1f}) | {row.paper} |"
            for name, row in findings.against_kalinli().iterrows()
        ),
        "",
        findings.stand_ins(),
        f"Kalinli's claims: {claims.tally(kalinli.claims())}.",
        f"Polzehl's: {claims.tally(polzehl.claims())}.",
    ]
    return "\n" + "\n".join(lines) + "\n\n"


def update() -> None:
    """Rewrite what stands between ``<!-- figures -->`` and ``<!-- /figures -->``."""
    filled = _BLOCK.sub(lambda _: figures(), README.read_text(encoding="utf-8"))
    with replacing(README) as draft:
        draft.write_text(filled, encoding="utf-8")


if __name__ == "__main__":
    update()
