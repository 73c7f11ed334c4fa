"""The commands that project.yml runs around `spacy train`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..outputs.atomic import write_json
from .options import CorpusPath, Folds, GpuId, Subjects, to_optional_path


def evaluate(
    model: Annotated[str, Argument(help="Pipeline name or directory.")],
    corpus: CorpusPath,
    subjects: Subjects = "",
    fold: Annotated[int, Option(help="Score this fold of train instead of the dev file.")] = 0,
    folds: Folds = 5,
    out: Annotated[Path | None, Option(help="Also write the scores to this JSON file.")] = None,
    update_meta: Annotated[
        bool, Option(help="Add the scores to the pipeline's meta.json.")
    ] = False,
    gpu_id: GpuId = -1,
) -> None:
    """Score a pipeline on a corpus's dev file."""
    from ..pipeline.loading import load_pipeline
    from ..training.corpus import Corpus

    nlp = load_pipeline(model, gpu_id=gpu_id)
    examples = Corpus(
        corpus, "held-out" if fold else "dev", to_optional_path(subjects), fold, folds
    )
    scores = {
        name: score
        for name, score in nlp.evaluate(examples(nlp)).items()
        if isinstance(score, float) and not name.startswith(("token_", "speed"))
    }
    for name, score in scores.items():
        print(f"{name:<56}{score:.3f}")
    if out:
        write_json(out, scores)
    if update_meta:
        meta_path = Path(str(nlp.path), "meta.json")
        meta = json.loads(meta_path.read_bytes())
        write_json(meta_path, meta | {"performance": meta.get("performance", {}) | scores})


def calibrate(
    model: Annotated[str, Argument(help="A trained pipeline, before export.")],
    corpus: CorpusPath,
    out: Annotated[Path, Option(help="Directory for the calibrated pipeline.")],
    fold: Annotated[int, Option(help="The fold that the model did not train on, if any.")] = 0,
    folds: Folds = 5,
    subjects: Subjects = "",
    balance: Annotated[
        float, Option(help="Favour rare categories: 0 changes nothing, 1 makes all equal.")
    ] = 0.0,
) -> None:
    """Fit the claim or attachment score's temperature on a fold, and balance the categories."""
    from ..pipeline.loading import load_pipeline
    from ..training.calibration import balance_categories, fit_temperature
    from ..training.corpus import Corpus

    nlp = load_pipeline(model)
    if fold:
        held_out = Corpus(corpus, "held-out", to_optional_path(subjects), fold, folds)
        print(f"Temperature: {fit_temperature(nlp, held_out(nlp)):.2f}")
    balance_categories(nlp, Corpus(corpus, "train"), balance)
    nlp.to_disk(out)


def ensemble(
    models: Annotated[list[str], Argument(help="Trained pipelines with the same heads.")],
    out: Annotated[Path, Option(help="Directory for the ensemble.")],
    vote: Annotated[bool, Option(help="Take a majority vote, not the mean probability.")] = False,
) -> None:
    """Combine trained pipelines into an ensemble."""
    from ..pipeline.loading import load_pipeline
    from ..training.ensembles import build_ensemble_pipeline

    build_ensemble_pipeline([load_pipeline(model) for model in models], vote).to_disk(out)


def export(
    models: Annotated[list[str], Argument(help="Each component comes from the first that has it.")],
    out: Annotated[Path, Option(help="Directory for the exported pipeline.")],
    quantize: Annotated[bool, Option(help="Store the weights as int8.")] = True,
) -> None:
    """Export trained pipelines as one ONNX pipeline that runs without torch."""
    from ..pipeline.loading import load_pipeline
    from ..training import packaging

    packaging.export_pipeline([load_pipeline(model) for model in models], out, quantize)
    print(f"Exported to {out}")


def package(
    pipeline: Annotated[Path, Argument(help="Directory of an exported pipeline.")],
    out: Annotated[Path, Option(help="Directory for the wheel.")] = Path("packages"),
    project: Annotated[Path, Option(help="A checkout of this project.")] = Path(),
) -> None:
    """Build a self-contained wheel around an exported pipeline."""
    from ..training.packaging import build_wheel

    print(f"Built {build_wheel(project, pipeline, out)}")


def teach(
    teacher: Annotated[str, Argument(help="A trained pipeline for claims or for attachment.")],
    corpus: CorpusPath,
    texts: Annotated[list[Path], Argument(help="Gzipped JSONL files with a text field.")],
    out: Annotated[Path, Option(help="JSON file for the teacher's records.")],
    count: Annotated[int, Option(help="How many passages or tweets to label.")] = 12000,
    spliced: Annotated[int, Option(help="How many more tweets to splice from the corpus's.")] = 0,
    joined: Annotated[
        int, Option(help="How many tweets to join from clauses of the corpus's, with their labels.")
    ] = 0,
    sentences: Annotated[
        Path | None, Option(help="JSONL of sentences with a label: 1 if any numeral is a claim.")
    ] = None,
    fold: Annotated[int, Option(help="The fold that the teacher did not train on.")] = 0,
    folds: Folds = 5,
    skip: Annotated[str, Option(help="Tickers whose calls are excluded, comma-separated.")] = "",
    gpu_id: GpuId = -1,
) -> None:
    """Label unlabelled text with a teacher, for a small model to train on.

    Text that overlaps the corpus's dev or test files is left out.
    """
    from tqdm import tqdm

    from ..pipeline.loading import load_pipeline
    from ..training import pseudo_labeling
    from ..training.augmentation import has_multiple_cashtag_clauses, join_tweets
    from ..training.corpus import Corpus

    nlp = load_pipeline(teacher, gpu_id=gpu_id)
    unlabelled, held_out = (
        pseudo_labeling.read_texts(texts, skip.split(",")),
        pseudo_labeling.read_held_out_texts(corpus),
    )
    if "numeral_attacher" in nlp.pipe_names:
        labelled = Corpus(corpus, "train", fold=fold, folds=folds).read_texts()
        selected = pseudo_labeling.sample_texts(
            pseudo_labeling.deduplicate_tweets(unlabelled), count, held_out
        )
        selected += pseudo_labeling.splice_tweets([text for text, _ in labelled], spliced)
        if joined:
            selected = [tweet for tweet in selected if not has_multiple_cashtag_clauses(tweet)]
        records = list(pseudo_labeling.label_attachments(nlp, tqdm(selected, mininterval=10)))
        records += join_tweets(labelled, joined)
    else:
        selected = pseudo_labeling.sample_texts(
            pseudo_labeling.extract_passages(unlabelled), count, held_out
        )
        sentence_labels = pseudo_labeling.read_sentences(sentences) if sentences else {}
        records = list(
            pseudo_labeling.label_claims(nlp, tqdm(selected, mininterval=10), sentence_labels)
        )
    write_json(out, records, indent=None)
    print(f"{out}: {len(records):,} records")
