"""A folder for PYTHONPATH, through which child processes inherit a patch."""
