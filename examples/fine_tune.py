"""Fine-tune a summarizer with the Trainer, and keep the epoch whose summaries have the best ROUGE.

python examples/fine_tune.py train.jsonl validation.jsonl tuned --start-from ami
"""

import argparse

from transformers import EvalPrediction

from hier_summ.corpora.datasets import load_corpus
from hier_summ.metrics.rouge import rouge
from hier_summ.models.loading import load_checkpoint
from hier_summ.training.trainer import HierSummTrainer, HierSummTrainingArguments

parser = argparse.ArgumentParser(description=__doc__)
for name in ("train", "validation", "output"):
    parser.add_argument(name)
parser.add_argument("--start-from", default="ami", help="a bundled name, a folder or a Hub id")
parser.add_argument("--epochs", type=int, default=10)
options = parser.parse_args()

model, tokenizer = load_checkpoint(options.start_from)
model.config.domain = model.config.domain_words = None  # it will know other meetings now


def compute_metrics(result: EvalPrediction) -> dict[str, float]:
    written = tokenizer.batch_decode(result.predictions, skip_special_tokens=True)
    return rouge(written, tokenizer.batch_decode(result.label_ids, skip_special_tokens=True))


arguments = HierSummTrainingArguments(
    options.output,
    num_train_epochs=options.epochs,
    learning_rate=1e-3,
    per_device_train_batch_size=2,
    per_device_eval_batch_size=2,
    eval_strategy="epoch",
    save_strategy="epoch",
    save_total_limit=1,
    predict_with_generate=True,
    metric_for_best_model="rouge1",
    patience=3,
)
trainer = HierSummTrainer(
    model,
    arguments,
    processing_class=tokenizer,
    train_dataset=load_corpus(options.train),
    eval_dataset=load_corpus(options.validation),
    compute_metrics=compute_metrics,
)
trainer.train()
trainer.save_model()
