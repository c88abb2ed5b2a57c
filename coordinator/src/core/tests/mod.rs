//! The core's behaviour, in simulated runs. `world` stands in for everything around it.

mod faults;
mod gates;
mod leases;
mod schedule;
mod world;
