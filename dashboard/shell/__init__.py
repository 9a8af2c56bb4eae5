"""What surrounds every page: the server, navigation, the sidebar, sign-in and the tour."""
