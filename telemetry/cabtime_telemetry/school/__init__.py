"""What an instructor keeps and does: classes, accounts, stations, the live watch, overruled marks, backups."""
