"""The harm benchmark's judge. It imports only its own modules and the standard library."""
