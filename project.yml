title: "en_finnum_claim"
description: >
  Train, evaluate and package the pipeline. Override a variable after the project directory:
  `spacy project run train . --vars.corpus path/to/finnum3`. See docs/training.md.

vars:
  corpus: "corpus/finnum3"
  subjects: ""
  tweets: "corpus/finnum2"
  encoder: "sentence-transformers/all-MiniLM-L6-v2"
  format: "marker"
  scope: "passage"
  joint: true
  class_weights: false
  epochs: 5
  learn_rate: 0.00015
  fold: 0
  gpu_id: -1
  output: "training"
  # What `package` wraps. The shipped pipeline supplies the components that this one lacks.
  model: "${vars.output}/claims/model-last"
  wheels: "packages"
  plan: "experiments/formats.toml"
  # The data directory for the `distil` workflow.
  data: "data"

workflows:
  all: [train, evaluate, package]
  distil:
    - claims-teacher
    - claims-silver
    - claims-student
    - attachment-teacher
    - attachment-silver
    - attachment-student
    - ship

# No command lists deps or outputs: its inputs are variables, and a stale skip would be worse
# than a rerun. finnum.cli.workflow acts like `python -m`, but first restores the quotes and
# backslashes that weasel alters.
commands:
  - name: convert
    help: "Convert the corpora to .spacy files, for annotation tools and spaCy's own commands."
    script:
      - >-
        python -m finnum.cli.workflow finnum convert
        "${vars.corpus}" --subjects "${vars.subjects}"
        --out "${vars.output}/corpus/claims"
      - >-
        python -m finnum.cli.workflow finnum convert
        "${vars.tweets}" --out "${vars.output}/corpus/attachment"

  - name: train
    help: "Train the claim classifier on FinNum-3 files."
    script:
      - >-
        python -m finnum.cli.workflow finnum check
        "${vars.corpus}" --subjects "${vars.subjects}"
      - >-
        python -m finnum.cli.workflow spacy train
        configs/claims.cfg --output "${vars.output}/claims"
        --gpu-id ${vars.gpu_id} --paths.corpus "${vars.corpus}" --paths.subjects "${vars.subjects}"
        --vars.encoder "${vars.encoder}" --vars.format ${vars.format} --vars.scope ${vars.scope}
        --vars.joint ${vars.joint} --vars.class_weights ${vars.class_weights}
        --vars.epochs ${vars.epochs} --vars.learn_rate ${vars.learn_rate} --vars.fold ${vars.fold}

  - name: evaluate
    help: "Score the claim classifier on the dev file, or on the held-out fold."
    script:
      - >-
        python -m finnum.cli.workflow finnum evaluate
        "${vars.model}" "${vars.corpus}" --subjects "${vars.subjects}"
        --fold ${vars.fold} --gpu-id ${vars.gpu_id} --out "${vars.output}/claims/scores.json"

  - name: package
    help: "Export to int8 ONNX and build a self-contained wheel."
    script:
      - >-
        python -m finnum.cli.workflow finnum export
        "${vars.model}" packages/en_finnum_claim
        --out "${vars.output}/exported"
      - >-
        python -m finnum.cli.workflow finnum package
        "${vars.output}/exported" --out "${vars.wheels}"

  - name: train-attachment
    help: "Train the cashtag attacher on FinNum-2 files, and score it."
    script:
      - >-
        python -m finnum.cli.workflow finnum check
        "${vars.tweets}"
      - >-
        python -m finnum.cli.workflow spacy train
        configs/attachment.cfg --output "${vars.output}/attachment"
        --gpu-id ${vars.gpu_id} --paths.corpus "${vars.tweets}" --vars.encoder "${vars.encoder}"
        --vars.class_weights ${vars.class_weights} --vars.epochs ${vars.epochs}
        --vars.learn_rate ${vars.learn_rate} --vars.fold ${vars.fold}
      - >-
        python -m finnum.cli.workflow finnum evaluate
        "${vars.output}/attachment/model-last" "${vars.tweets}"
        --fold ${vars.fold} --gpu-id ${vars.gpu_id} --out "${vars.output}/attachment/scores.json"

  - name: experiments
    help: "Run a matrix of experiments, and report on all that are finished."
    script:
      - >-
        python -m finnum.cli.workflow finnum experiment
        "${vars.plan}" --corpus "${vars.corpus}"
        --tweets "${vars.tweets}" --gpu-ids "${vars.gpu_id}" --out "${vars.output}/experiments"
      - >-
        python -m finnum.cli.workflow finnum report
        "${vars.output}/experiments" --out "${vars.output}/report"

  - name: claims-teacher
    help: "Train RoBERTa-base and MiniLM-L12 on claims, categories and subjects, and join them."
    script:
      - >-
        python -m finnum.cli.workflow spacy train
        configs/claims.cfg --output "${vars.output}/claims-roberta"
        --gpu-id ${vars.gpu_id} --paths.corpus "${vars.data}/finnum3"
        --paths.subjects "${vars.data}/subjects" --vars.fold 4 --vars.folds 10
        --vars.encoder FacebookAI/roberta-base --vars.epochs 4 --vars.learn_rate 0.00005
      - >-
        python -m finnum.cli.workflow spacy train
        configs/claims.cfg --output "${vars.output}/claims-minilm"
        --gpu-id ${vars.gpu_id} --paths.corpus "${vars.data}/finnum3"
        --paths.subjects "${vars.data}/subjects" --vars.fold 4 --vars.folds 10
        --vars.encoder sentence-transformers/all-MiniLM-L12-v2 --vars.epochs 4
        --vars.learn_rate 0.00012
      - >-
        python -m finnum.cli.workflow finnum ensemble
        "${vars.output}/claims-roberta/model-last"
        "${vars.output}/claims-minilm/model-last" --out "${vars.output}/claims-teacher"

  - name: claims-silver
    help: "Label calls and analysts' sentences with the teacher. The dev set's companies stay out."
    script:
      - >-
        python -m finnum.cli.workflow finnum teach
        "${vars.output}/claims-teacher" "${vars.data}/finnum3"
        "${vars.data}/calls/full.jsonl.gz" "${vars.data}/calls/remarks.jsonl.gz"
        --sentences "${vars.data}/sentences/analyst_train.jsonl"
        --count 16000 --skip UNH,UTX,RTX,VZ --gpu-id ${vars.gpu_id}
        --out "${vars.output}/claims-silver.json"

  - name: claims-student
    help: "Train MiniLM on the official and the teacher's labels, and calibrate it."
    script:
      - >-
        python -m finnum.cli.workflow spacy train
        configs/claims.cfg --output "${vars.output}/claims-student"
        --gpu-id ${vars.gpu_id} --paths.corpus "${vars.data}/finnum3"
        --paths.subjects "${vars.data}/subjects" --vars.fold 4 --vars.folds 10
        --paths.silver "${vars.output}/claims-silver.json"
        --vars.epochs 3 --vars.gold_repeats 2 --vars.learn_rate 0.0002 --vars.dropout 0.0
      - >-
        python -m finnum.cli.workflow finnum calibrate
        "${vars.output}/claims-student/model-last" "${vars.data}/finnum3"
        --subjects "${vars.data}/subjects" --fold 4 --folds 10
        --out "${vars.output}/claims-student/model-calibrated"

  - name: attachment-teacher
    help: "Train RoBERTa-large and RoBERTa-base on numeral attachment, and join them."
    script:
      - >-
        python -m finnum.cli.workflow spacy train
        configs/attachment.cfg --output "${vars.output}/attachment-large"
        --gpu-id ${vars.gpu_id} --paths.corpus "${vars.data}/finnum2"
        --vars.encoder FacebookAI/roberta-large --vars.epochs 2 --vars.learn_rate 0.00002
      - >-
        python -m finnum.cli.workflow spacy train
        configs/attachment.cfg --output "${vars.output}/attachment-base"
        --gpu-id ${vars.gpu_id} --paths.corpus "${vars.data}/finnum2"
        --vars.encoder FacebookAI/roberta-base --vars.epochs 4 --vars.learn_rate 0.00005
      - >-
        python -m finnum.cli.workflow finnum ensemble
        "${vars.output}/attachment-large/model-last"
        "${vars.output}/attachment-base/model-last" --out "${vars.output}/attachment-teacher"

  - name: attachment-silver
    help: "Label unlabelled and spliced tweets with the teacher, and join clauses of labelled ones."
    script:
      - >-
        python -m finnum.cli.workflow finnum teach
        "${vars.output}/attachment-teacher" "${vars.data}/finnum2"
        "${vars.data}/tweets/unlabelled.jsonl.gz" --count 2500 --spliced 7000
        --joined 5000 --gpu-id ${vars.gpu_id} --out "${vars.output}/attachment-silver.json"

  - name: attachment-student
    help: "Train MiniLM on the official and the teacher's labels."
    script:
      - >-
        python -m finnum.cli.workflow spacy train
        configs/attachment.cfg --output "${vars.output}/attachment-student"
        --gpu-id ${vars.gpu_id} --paths.corpus "${vars.data}/finnum2"
        --paths.silver "${vars.output}/attachment-silver.json" --vars.threshold 0.6
        --vars.epochs 3 --vars.gold_repeats 2 --vars.learn_rate 0.0002 --vars.dropout 0.0

  - name: ship
    help: "Replace the shipped weights with the two students, and record their scores."
    script:
      - >-
        python -m finnum.cli.workflow finnum export
        "${vars.output}/claims-student/model-calibrated"
        "${vars.output}/attachment-student/model-last" --out packages/en_finnum_claim
      - >-
        python -m finnum.cli.workflow finnum evaluate
        packages/en_finnum_claim "${vars.data}/finnum3"
        --subjects "${vars.data}/subjects" --update-meta
      - >-
        python -m finnum.cli.workflow finnum evaluate
        packages/en_finnum_claim "${vars.data}/finnum2"
        --update-meta
