//! Devices that run SPIR-V.
