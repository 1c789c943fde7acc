# A fact that holds (positive) or does not.
Fact fact
bool positive
