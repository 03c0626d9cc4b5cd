"""Everything that runs shelfmatch somewhere. Not part of the installed package."""
