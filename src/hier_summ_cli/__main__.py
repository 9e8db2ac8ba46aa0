import sys

from hier_summ_cli.main import main

sys.exit(main())
