"""Fits a model for each number of topics in the setting `topic_search`, and measures them."""

from scipy import sparse

from engine.analysis.context import Context
from engine.analysis.stages.topics import read_corpus
from engine.errors import UserError
from engine.topics.model import TopicModel
from engine.topics.search import compare_sizes
from engine.topics.settings import MAX_TOPICS


def run(context: Context) -> None:
    corpus, seed = read_corpus(context), context.settings.seed
    most = min(corpus.most_topics, MAX_TOPICS)
    sizes = sorted({size for size in context.settings.topic_search if 2 <= size <= most})
    if not sizes:
        raise UserError(f"Numbers of topics to compare must be between 2 and {most} for these reviews.")

    def fit(n_topics: int, counts: sparse.csr_array) -> TopicModel:
        context.progress(sum(size for size in sizes if size < n_topics) / sum(sizes), f"Trying {n_topics} topics")
        return corpus.fit(n_topics, seed=seed, counts=counts)

    context.write("topic_search", compare_sizes(corpus.counts, sizes, fit, seed=seed))
