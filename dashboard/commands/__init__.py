"""One module per command. They import the engine only when run, which keeps --help quick."""
