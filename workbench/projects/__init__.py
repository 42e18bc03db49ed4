"""Projects and their people, with what all data rests on: sources, consent, the gate, revisions, the log."""
