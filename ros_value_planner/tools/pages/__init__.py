"""The HTML report and the live page. Both use the views in `assets`."""
