"""What viewers draw with: a chart is described once, and goes to the screen or to paper."""
