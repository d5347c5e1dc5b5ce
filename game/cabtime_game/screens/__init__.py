"""The menus and dialogs. Each is a function that lays out a panel."""
