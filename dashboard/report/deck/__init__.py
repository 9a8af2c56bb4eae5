"""The deck: `slides` lists the slides, a file for each subject fills them, and `canvas` draws with python-pptx."""
