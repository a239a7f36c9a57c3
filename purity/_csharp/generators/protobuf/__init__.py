"""Turns a `.proto` file into the types that `protoc` and its gRPC plug-in make of it."""
