"""Value dimensions, personas, rules and the ledger of gains."""
