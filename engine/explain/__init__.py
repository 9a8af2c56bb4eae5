"""SHAP values, and names for the features."""
