"""Every feature through each of its interfaces, on small and large projects."""
