#!/usr/bin/env python
"""`python manage.py X` is `kusanya X`."""

from workbench.command.main import main

if __name__ == "__main__":
    main()
