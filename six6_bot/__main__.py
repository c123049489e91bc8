from six6_bot.cli import main

main()
