"""python -m predcheck"""

from .cli import main

main()
