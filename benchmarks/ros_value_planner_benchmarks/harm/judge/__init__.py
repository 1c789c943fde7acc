"""The harm benchmark's judge. It imports nothing from the rest of the package."""
