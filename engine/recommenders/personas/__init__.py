"""Personas: groups of guests who go to the same kinds of venue, and how a guest is placed in one."""
