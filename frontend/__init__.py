"""Templates, styles, the pages that span apps, and the demo."""
