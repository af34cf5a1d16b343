//! Profiled control-flow graphs as protobuf, and Propeller code layout from them.
