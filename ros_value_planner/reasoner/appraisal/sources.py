"""The sources of an appraisal, as people see them."""

EXAMPLE = "example"
PERSON = "person"
MODEL = "model"
EMBEDDINGS = "embeddings"
COMMONEST = "commonest place"
