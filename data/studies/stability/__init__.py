"""The evidence for a support: cross-validation, stability selection and shuffled labels."""
