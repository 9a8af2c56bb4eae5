"""SHAP values, their summaries and their evidence."""

from engine.insights.explanations.cases import explain_many, explain_one

__all__ = ["explain_many", "explain_one"]
