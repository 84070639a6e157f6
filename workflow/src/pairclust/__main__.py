import sys

from pairclust.cli.main import main

sys.exit(main())
