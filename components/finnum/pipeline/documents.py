"""`doc._.document`: the structure and metadata of the file that a Doc was made from."""

from spacy.language import Language
from spacy.tokens import Doc

from ..documents.schema import Document
from ..documents.turns import find_turns

Doc.set_extension("document_data", default=None, force=True)


def make_doc(nlp: Language, document: Document) -> Doc:
    """Tokenize `document.text`, and set the rest of `document` on the unprocessed Doc."""
    doc = nlp.make_doc(document.text)
    doc._.document_data = document.to_dict()
    return doc


def get_document(doc: Doc) -> Document:
    """A Doc that was made from a string has only the speaker turns that its text shows."""
    text, data = doc.text, doc._.document_data
    return Document.from_dict(text, data) if data else Document(text, turns=find_turns(text))


Doc.set_extension("document", getter=get_document, force=True)
