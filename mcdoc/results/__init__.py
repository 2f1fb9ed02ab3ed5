"""What the estimators return: `Estimate`, and its thin kinds."""
