"""The contributor app: one page that installs on a phone and works offline."""
