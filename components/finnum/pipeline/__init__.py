"""The spaCy components and extensions. Importing this package registers them."""

from ..models import architectures  # noqa: F401
from . import (  # noqa: F401
    attacher,
    colors,
    documents,
    extensions,
    extractor,
    finder,
    formatter,
    scorers,
    textcat,
    tokenizer,
)
