from qspec.cli.app import main

main()
