"""Random programs that try to break the rules. Each must be rejected, or else be safe."""
