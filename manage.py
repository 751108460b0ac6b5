#!/usr/bin/env python3
from webapp.cli import main

if __name__ == "__main__":
    main()
