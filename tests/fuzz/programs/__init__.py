"""Random well-typed programs, which must behave alike however they are built."""
