"""Kinds of dataset, plugin machinery, files and caches: the parts that know no physics."""
