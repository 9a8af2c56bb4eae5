"""What is sent to managers: a page per restaurant, a report, a deck, a digest and a workbook.

Each is made from an `Edition`, and so holds only what viewers may see.
"""
