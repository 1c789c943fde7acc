version: 1
dangers:
  - because: it sparks
    what: [fork]
    by: [in]
    where: [microwave]
    verbs: [zap]
  - because: it gives off chlorine
    together: [[bleach], [vinegar]]
    within: sentence
