"""Runs OpenCL kernels. docs/kernel-oracles.md describes the method."""
