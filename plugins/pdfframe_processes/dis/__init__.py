"""Deep-inelastic scattering."""
