"""The trail strategy. From the top: `strategy`, `search`, `moves`, `links`; and `reorder`."""
