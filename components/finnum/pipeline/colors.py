"""displaCy's colours for the labels of the claim and attachment span groups."""

from spacy.util import registry


@registry.displacy_colors("finnum.colors.v1")
def get_label_colors() -> dict[str, str]:
    highlighted, muted = "#ffb454", "#c9d6e3"
    return {
        "in_claim": highlighted,
        "out_of_claim": muted,
        "attached": highlighted,
        "not_attached": muted,
    }
