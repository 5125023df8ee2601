"""Times Glen beside C, Rust and C#. README.md says what each suite measures."""
