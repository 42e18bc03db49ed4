"""What passes between the workbench and the engine: snapshots in, a spec, events out."""
