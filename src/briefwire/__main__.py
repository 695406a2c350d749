from briefwire.cli import main

main()
