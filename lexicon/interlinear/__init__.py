"""The pages of interlinear texts: the editor and the concordance."""
